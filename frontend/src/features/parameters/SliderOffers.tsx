import type { Diagnostic, Fix } from "@/api/types";
import { applyEdit } from "@/session/editor";
import { applyFix } from "@/session/results/diagnostics";
import { useSession } from "@/session/session";

interface Props {
  readonly problems: readonly Diagnostic[];
  readonly onAccept?: () => void;
}

/** Returns the fix that defines each unknown name in `problems`, once for each name. */
export function listSliderFixes(problems: readonly Diagnostic[]): Fix[] {
  const fixes = problems.flatMap(({ code, fixes = [] }) => (code === "unknown-name" ? fixes : []));
  return [...new Map(fixes.map((fix) => [fix.label, fix])).values()];
}

/** The buttons "Add a slider for p". They do not take the focus from the canvas or the field. */
export function SliderOffers({ problems, onAccept }: Props) {
  const session = useSession();
  return listSliderFixes(problems).map((fix) => (
    <button
      key={fix.label}
      type="button"
      className="button small primary"
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => {
        applyEdit(session, (drawing) => applyFix(drawing, fix));
        onAccept?.();
      }}
    >
      {fix.label}
    </button>
  ));
}
