import type { Choices } from "@/api/choices";
import { QuestionList } from "@/session/controls/ChoiceForm";
import { applyEdit, useEditor } from "@/session/editor";
import { useSession } from "@/session/session";
import { DismissButton } from "@/shared/DismissButton";
import { showError, showNotification } from "@/shared/notification";
import { pluralize } from "@/shared/pluralize";
import { keepOnlyPastedRows, type PasteResult } from "./paste";

const MAX_VISIBLE_MESSAGES = 5;

interface Props {
  readonly result: PasteResult;
  readonly onPaste: (text: string, choices: Choices) => void;
  readonly onClose: () => void;
}

/** Reports the result of a paste, until the next edit. */
export function PasteReport({ result, onPaste, onClose }: Props) {
  const session = useSession();
  const { entries, messages, prompt, before, after, overwrite } = result;
  const isCurrent = useEditor((editor) => editor.drawing === after);
  if (!isCurrent) return null;
  const rowCount = entries.length;
  function overwriteInstead() {
    const edited = overwrite?.(before);
    if (typeof edited === "string") showNotification(edited);
    else if (edited) applyEdit(session, () => edited);
  }
  return (
    <div className="callout paste-report" role="alert" data-error={rowCount === 0}>
      <div>
        <strong>
          {rowCount === 0 ? "Nothing was pasted." : `Added ${pluralize(rowCount, "row")}.`}
        </strong>
        {messages.slice(0, MAX_VISIBLE_MESSAGES).map((message) => (
          <p key={message}>{message}</p>
        ))}
        {messages.length > MAX_VISIBLE_MESSAGES && (
          <p>And {messages.length - MAX_VISIBLE_MESSAGES} more.</p>
        )}
        {prompt && (
          <QuestionList
            questions={prompt.questions}
            choices={prompt.choices}
            onChange={(choices) => onPaste(prompt.text, choices)}
          />
        )}
        <div className="row">
          {rowCount > 0 && before.outcomes.length > 0 && (
            <button
              type="button"
              className="button outlined"
              onClick={() => keepOnlyPastedRows(session, result).catch(showError)}
            >
              Keep only these
            </button>
          )}
          {overwrite && (
            <button type="button" className="button outlined" onClick={overwriteInstead}>
              Paste over the cells instead
            </button>
          )}
        </div>
      </div>
      <DismissButton label="Dismiss" onClick={onClose} />
    </div>
  );
}
