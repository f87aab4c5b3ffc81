import "./viewer.css";
import { Eye, Snowflake } from "lucide-react";
import { useViewedDiagram, viewedDiagramSlice } from "@/drafts/viewedDiagram";
import { useCommandState } from "@/session/commands/useCommandState";
import { CommandButton } from "@/session/controls/CommandButton";
import { useEditor } from "@/session/editor";
import { getEntry } from "@/session/registry";
import { useSession } from "@/session/session";
import { showTab, useView } from "@/session/view/view";

const STATUS_DESCRIPTIONS = {
  frozen: "It never changes",
  live: "It follows its author’s edits",
  offline: "The server does not answer, so its author’s edits are not arriving",
  deleted: "Its owner has deleted it",
};

/** Replaces the editor's toolbar for viewers. */
export function ViewerBar() {
  const session = useSession();
  const viewedDiagram = useViewedDiagram();
  const hasViewerEdits = useCommandState(getEntry(session.registry.commands, "put-back")).isEnabled;
  const pollFailure = viewedDiagramSlice.useState((viewer) => viewer.pollFailure);
  if (!viewedDiagram) return null;
  const status = viewedDiagram.frozen ? "frozen" : (pollFailure ?? "live");
  return (
    <div className="card bar viewer-bar" data-covers="top">
      <p title={STATUS_DESCRIPTIONS[status]}>
        {viewedDiagram.frozen ? <Snowflake /> : <Eye />}
        <strong>View only</strong> <span className="muted">{status}</span>
      </p>
      {hasViewerEdits && <CommandButton id="put-back" text="Put back" className="viewer-action" />}
      <CommandButton id="edit-copy" text="Edit a copy" className="primary" />
    </div>
  );
}

/**
 * A button that opens the side panel, which starts closed on phones and hides the selection's
 * details.
 */
export function ViewerHint() {
  const session = useSession();
  const viewedDiagram = useViewedDiagram();
  const panelOpen = useView((view) => view.panelOpen);
  const hasSingleSelection = useEditor(({ selection }) => selection.size === 1);
  if (!viewedDiagram || !hasSingleSelection || panelOpen) return null;
  return (
    <button
      type="button"
      className="card message viewer-action"
      onClick={() => showTab(session, "values")}
    >
      Show its numbers and policy
    </button>
  );
}
