import { Menu } from "lucide-react";
import { useEffect } from "react";
import { getModelKind } from "@/document/generators";
import { focusTitleField } from "@/editor/inspector/titleField";
import { SaveIndicator } from "@/features/diagrams/SaveIndicator";
import { ViewerBar } from "@/features/sharing/ViewerBar";
import { CommandButton } from "@/session/controls/CommandButton";
import { CommandMenu } from "@/session/controls/CommandMenu";
import { useEditor } from "@/session/editor";
import { usePermission } from "@/session/permissions";
import { useSession } from "@/session/session";
import { Tooltip } from "@/shared/Tooltip";
import { buildMainMenu } from "./mainMenu";

export function TopBars() {
  const session = useSession();
  const canEdit = usePermission("edit");
  return (
    <header className="page-top">
      <div className="card bar" data-covers="top">
        <CommandMenu label="Menu" icon={Menu} sections={buildMainMenu(session.registry.commands)} />
        <Title />
        <SaveIndicator />
      </div>
      {canEdit ? <Tools /> : <ViewerBar />}
      <div className="card bar" data-covers="top">
        <CommandButton id="new" text="New" className="not-on-phones icon-only" />
        <CommandButton id="examples" text="Examples" />
        <CommandButton id="share" text="Share" />
        <CommandButton id="present" text="Present" className="primary not-on-phones" />
        <CommandButton id="help" className="not-on-phones" />
        <CommandButton id="panel" />
      </div>
    </header>
  );
}

function Tools() {
  const kind = useEditor(({ drawing }) => getModelKind(drawing));
  return (
    <fieldset className="card bar tools" aria-label="Tools" data-covers="top">
      {kind === "graph" && (
        <>
          <CommandButton id="tool-select" />
          <CommandButton id="tool-state" text="State" />
          <CommandButton id="tool-action" text="Action" />
          <CommandButton id="tool-arrow" text="Transition" />
          <CommandButton id="tool-note" text="Note" className="icon-only" />
          <span className="bar-rule" />
        </>
      )}
      <CommandButton id="undo" />
      <CommandButton id="redo" />
      {kind === "graph" && <CommandButton id="delete" className="for-touch" />}
    </fieldset>
  );
}

function Title() {
  const session = useSession();
  const title = useEditor((editor) => editor.drawing.title) || "Untitled";
  useEffect(() => {
    document.title = `${title} · MDPboard`;
  }, [title]);
  return (
    <h1 className="title">
      <Tooltip label="Title and description">
        <button type="button" className="button" onClick={() => focusTitleField(session)}>
          <span>{title}</span>
        </button>
      </Tooltip>
    </h1>
  );
}
