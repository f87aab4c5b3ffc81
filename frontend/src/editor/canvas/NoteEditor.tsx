import { type KeyboardEvent, useState } from "react";
import { getById } from "@/document/drawing";
import { applyNoteText, type InlineEdit } from "@/document/inlineEdit";
import type { Point } from "@/document/types";
import { cancelGesture, getDrawing } from "@/session/editor";
import { useSession } from "@/session/session";
import { Floating } from "./Floating";
import { confirmInlineEdit, hasLostFocus, restoreCanvasFocus } from "./inlineEditing";

const PLACEHOLDER = "A note";

/** The text area that opens on a note. */
export function NoteEditor({ target, position }: { target: InlineEdit; position: Point }) {
  const session = useSession();
  const [initialText] = useState(() => getById(getDrawing(session).notes, target.id).text);
  const [text, setText] = useState(initialText);

  function confirmText() {
    if (initialText === "" && text.trim() === "") cancelGesture(session);
    else confirmInlineEdit(session, applyNoteText(getDrawing(session), target.id, text));
  }

  function onKeyDown(event: KeyboardEvent) {
    // During IME composition, Enter and Escape are handled by the input method.
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") cancelGesture(session);
    else if (event.key === "Tab" || (event.key === "Enter" && !event.shiftKey)) confirmText();
    else return;
    event.preventDefault();
    restoreCanvasFocus(session);
  }

  return (
    <Floating
      className="note-editor"
      position={position}
      onBlur={(event) => hasLostFocus(session, target, event) && confirmText()}
    >
      <div className="sizer" data-text={text || PLACEHOLDER}>
        <textarea
          ref={focusAndSelectText}
          rows={1}
          cols={1}
          value={text}
          placeholder={PLACEHOLDER}
          aria-label="Note"
          autoCapitalize="off"
          autoCorrect="off"
          enterKeyHint="done"
          onChange={({ target: { value } }) => setText(value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <p>Shift+Enter for a new line</p>
    </Floating>
  );
}

function focusAndSelectText(field: HTMLTextAreaElement | null): void {
  field?.focus({ preventScroll: true });
  field?.select();
}
