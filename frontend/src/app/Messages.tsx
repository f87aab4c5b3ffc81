import { CircleAlert } from "lucide-react";
import { getGenerator, getModelKind } from "@/document/generators";
import { EditMessages } from "@/editor/EditMessages";
import { hasGridMismatch } from "@/editor/grid/changeQueue";
import { BrushHint, GridMismatchWarning } from "@/editor/grid/GridMessage";
import { SaveMessages } from "@/features/diagrams/SaveMessages";
import { ViewerHint } from "@/features/sharing/ViewerBar";
import { EditorOnly } from "@/session/controls/EditorOnly";
import { Slot } from "@/session/controls/Slot";
import { useEditor } from "@/session/editor";
import { useStatusMessage } from "@/session/results/freshness";
import { useOverlay } from "@/session/results/overlay";
import { useSolver } from "@/session/results/solver";
import { useSession } from "@/session/session";
import { showTab } from "@/session/view/view";
import { DismissButton } from "@/shared/DismissButton";
import { showNotification, useNotification } from "@/shared/notification";
import { pluralize } from "@/shared/pluralize";
import { AnalysisOverlay } from "@/views/analyses/AnalysisOverlay";
import { CurrentStep } from "@/views/runs/CurrentStep";
import { Caption } from "@/views/shell/Caption";
import { StatusCard } from "@/views/shell/ResultStatus";
import { DrawingHint } from "./DrawingHint";

/** One-line messages above the bottom bar. */
export function Messages() {
  const notification = useNotification();
  return (
    <div className="messages" role="status" data-covers="bottom">
      {notification && (
        <p className="card message danger">
          {notification}
          <DismissButton label="Dismiss" onClick={() => showNotification(null)} />
        </p>
      )}
      <SaveMessages />
      <EditMessages />
      <SolverStatus />
      <ViewerHint />
      <Slot name="messages" />
      <CurrentStep />
      <AnalysisOverlay />
      <Caption />
    </div>
  );
}

function SolverStatus() {
  const session = useSession();
  const status = useStatusMessage();
  const problemCount = useSolver((solver) => solver.result?.problems.length);
  const isGridMismatched = useSolver((solver) => hasGridMismatch(solver.result));
  const kind = useEditor(({ drawing }) => getModelKind(drawing));
  const generatorKey = useEditor(({ drawing }) => getGenerator(drawing)?.key);
  const overlay = useOverlay();
  if (status) return <StatusCard {...status} />;
  if (isGridMismatched) return <GridMismatchWarning />;
  if (!problemCount && overlay) return null;
  if (!problemCount && kind === "grid") return <BrushHint />;
  if (!problemCount) return <EditorOnly>{kind === "graph" && <DrawingHint />}</EditorOnly>;
  const tab = kind === "rules" && generatorKey ? generatorKey : "values";
  return (
    <button type="button" className="card message danger" onClick={() => showTab(session, tab)}>
      <CircleAlert /> No values: {pluralize(problemCount, "problem")} to fix
    </button>
  );
}
