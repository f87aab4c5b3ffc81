import { X } from "lucide-react";
import { listLabels, removeLabel, setLabel, validateLabelName } from "@/document/stateLabels";
import { Name } from "@/scene/Name";
import { EditorOnly } from "@/session/controls/EditorOnly";
import { TextField } from "@/session/controls/TextField";
import { applyEdit, useEditor } from "@/session/editor";
import { usePermission } from "@/session/permissions";
import { useSession } from "@/session/session";
import { ExpandableList } from "@/views/analyses/ExpandableList";
import { SettingRow } from "@/views/runs/SettingRow";

/** The document's labels, and a field that saves `targets` as one. They are inputs, not results. */
export function LabelList({ targets }: { targets: readonly string[] }) {
  const session = useSession();
  const labels = listLabels(useEditor((editor) => editor.drawing));
  const canSave = usePermission("edit") && targets.length > 0;
  if (labels.length === 0 && !canSave) return null;
  return (
    <div className="run-settings reach-labels">
      {labels.map(({ name, states }) => (
        <div key={name} className="run-setting">
          <code>"{name}"</code>
          <div className="state-set">
            <ExpandableList label={`Label ${name}`} initialCount={8} items={states}>
              {(state) => (
                <li key={state}>
                  <Name name={state} />
                </li>
              )}
            </ExpandableList>
            <EditorOnly>
              <button
                type="button"
                className="button small"
                aria-label={`Delete the label ${name}`}
                onClick={() => applyEdit(session, (drawing) => removeLabel(drawing, name))}
              >
                <X />
              </button>
            </EditorOnly>
          </div>
        </div>
      ))}
      {canSave && (
        <SettingRow label="New label">
          <TextField
            label="Save the targets as a label"
            placeholder="a name for these targets"
            value=""
            validate={validateLabelName}
            onCommit={(name) => applyEdit(session, (drawing) => setLabel(drawing, name, targets))}
          />
        </SettingRow>
      )}
    </div>
  );
}
