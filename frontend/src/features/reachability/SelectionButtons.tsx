import { CommandButton } from "@/session/controls/CommandButton";
import { useEditor } from "@/session/editor";
import { useActiveAnalysis } from "@/session/methods";
import { getSelectedNames } from "./stateSets";
import { REACHABILITY_ID } from "./viewState";

/** The selection bar's buttons for states. "Avoid these" appears once there is a property. */
export function SelectionButtons() {
  const hasStates = useEditor((editor) => getSelectedNames(editor).length > 0);
  const hasProperty = useActiveAnalysis()?.id === REACHABILITY_ID;
  if (!hasStates) return null;
  return (
    <>
      <CommandButton id="reach-these" />
      {hasProperty && <CommandButton id="avoid-these" />}
    </>
  );
}
