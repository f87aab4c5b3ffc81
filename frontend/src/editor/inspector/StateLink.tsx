import type { State } from "@/document/types";
import { Name } from "@/scene/Name";
import { useSession } from "@/session/session";
import { selectAndReveal } from "./selectAndReveal";

/** A state's name, as a button that selects the state and brings it into view. */
export function StateLink({ state: { id, name } }: { state: State }) {
  const session = useSession();
  return (
    <button
      type="button"
      className="link state-link"
      title={name}
      onClick={() => selectAndReveal(session, [id])}
    >
      <Name name={name} />
    </button>
  );
}
