/** Keeps text that is typed outside a field from running a shortcut for each of its letters. */

import { type EditorState, editorSlice, setTool } from "../editor";
import type { Session } from "../session";
import { defineSlice } from "../slice";

/** A second letter within this interval is part of a word, not another shortcut. */
const LETTER_INTERVAL_MS = 400;
/** Typing has ended after a pause of this length. */
const TYPING_TIMEOUT_MS = 1500;

/** The keys that continue a text: any character, a correction or a line break. */
const TEXT_KEYS = /^(.|Dead|Backspace|Delete|Enter)$/u;

/** `isTyping` is true while keys are being discarded. */
export const typingSlice = defineSlice(() => ({ isTyping: false }));

export function isLetterKey(event: KeyboardEvent): boolean {
  return /^\p{L}$/u.test(event.key) && !hasCommandModifier(event);
}

export function hasCommandModifier({ ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return ctrlKey || metaKey || altKey;
}

/**
 * Call this before the shortcut of `firstEvent` runs. If another letter follows, that shortcut's edit is
 * reverted, and text keys are discarded until a pause, a click or any other key. The listeners are
 * independent of the editor's, since the first letter may open the projection.
 */
export function watchForTyping(
  session: Session,
  firstEvent: KeyboardEvent,
  isTextInput: (event: Event) => boolean,
): void {
  const initialState = editorSlice.get(session);
  const controller = new AbortController();
  let timer = setTimeout(stopWatching, TYPING_TIMEOUT_MS);

  function stopWatching() {
    clearTimeout(timer);
    controller.abort();
    typingSlice.set(session, { isTyping: false });
  }

  function handleKeyDown(event: KeyboardEvent) {
    const { isTyping } = typingSlice.get(session);
    if (event.key === "Shift" || event.key === "CapsLock") return;
    if (isTextInput(event) || hasCommandModifier(event) || !TEXT_KEYS.test(event.key))
      return stopWatching();
    // Time stamps exclude the time that the page took to render the shortcut's edit.
    if (!isTyping && event.timeStamp - firstEvent.timeStamp > LETTER_INTERVAL_MS)
      return stopWatching();
    // Until a second letter, other keys keep their meaning: C and Enter draw a self-loop.
    if (!isTyping && !isLetterKey(event)) return event.key.length > 1 && stopWatching();
    if (!isTyping) revertShortcut(session, initialState);
    event.preventDefault();
    event.stopImmediatePropagation();
    typingSlice.set(session, { isTyping: true });
    clearTimeout(timer);
    timer = setTimeout(stopWatching, TYPING_TIMEOUT_MS);
  }

  const options = { capture: true, signal: controller.signal };
  addEventListener("keydown", handleKeyDown, options);
  addEventListener("pointerdown", stopWatching, options);
}

function revertShortcut(session: Session, initialState: EditorState): void {
  // A version from another tab or the server clears the history, and must not be overwritten.
  const { undoStack } = editorSlice.get(session);
  if (undoStack.some(({ drawing }) => drawing === initialState.drawing))
    editorSlice.set(session, initialState);
  else setTool(session, initialState.tool);
}
