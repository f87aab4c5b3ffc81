import { useSession } from "@/session/session";
import { useView } from "@/session/view/view";
import { revealAllStates } from "@/session/visibility";

/** Lets the editor reveal values that a link, or a projection with an open question, left hidden. */
export function HiddenValuesMessage() {
  const session = useSession();
  if (useView((view) => view.revealed === null)) return null;
  return (
    <p className="card message caption">
      Values are hidden.
      <button type="button" className="button small" onClick={() => revealAllStates(session)}>
        Show them
      </button>
    </p>
  );
}
