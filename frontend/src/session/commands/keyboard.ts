/** Dispatches key presses to commands. */

import { matchesShortcut } from "@/shared/shortcuts";
import { reportEdit } from "../editNotice";
import { getCommittedDrawing } from "../editor";
import type { Session } from "../session";
import { type Command, isCommandEnabled } from "./command";
import { hasCommandModifier, isLetterKey, watchForTyping } from "./typingGuard";

/** Elements that handle every key themselves. */
const TEXT_INPUT_SELECTOR =
  'textarea, input:not([type="checkbox"], [type="radio"], [type="range"]), [contenteditable], [role="dialog"], [role="menu"]';
/** Elements that handle the keys of `CONTROL_KEYS`, to press a button, move a slider or scroll. */
const CONTROL_SELECTOR = "button, a, input, select, summary, aside";
const CONTROL_KEYS = /^(Enter| |Tab|Arrow.*|Home|End|Page.*)$/;
/** With Ctrl, these reach undo, redo and the palette from a field that has no uncommitted text. */
const PASS_THROUGH_KEYS = /^[zyk]$/i;

export function findCommandForKey(session: Session, event: KeyboardEvent): Command | undefined {
  return session.registry.commands.find(
    (command) =>
      command.shortcuts?.some((shortcut) => matchesShortcut(shortcut, event)) &&
      isCommandEnabled(session, command),
  );
}

/** Runs the editor's shortcuts. Returns the function that removes the listener. */
export function bindShortcuts(session: Session): () => void {
  function handleKeyDown(event: KeyboardEvent) {
    if (event.defaultPrevented || isHandledByTarget(event)) return;
    if (isLetterKey(event)) {
      // A held letter would switch its toggle on and off.
      if (event.repeat) return;
      watchForTyping(session, event, isTextInputEvent);
    }
    const command = findCommandForKey(session, event);
    if (!command) return;
    event.preventDefault();
    const before = getCommittedDrawing(session);
    command.run(session);
    if (!hasCommandModifier(event) && getCommittedDrawing(session) !== before)
      reportEdit(session, before, `Shortcut ${command.shortcuts?.[0]}: ${command.label}.`);
  }
  addEventListener("keydown", handleKeyDown);
  return () => removeEventListener("keydown", handleKeyDown);
}

function isTextInputEvent({ target }: Event): boolean {
  return target instanceof Element && target.closest(TEXT_INPUT_SELECTOR) !== null;
}

function isHandledByTarget(event: KeyboardEvent): boolean {
  const { target, key, ctrlKey, metaKey } = event;
  if (!(target instanceof Element)) return false;
  const isIdleField = target.matches('[data-typing="false"]');
  if (isIdleField && (ctrlKey || metaKey) && PASS_THROUGH_KEYS.test(key)) return false;
  if (isTextInputEvent(event)) return true;
  return CONTROL_KEYS.test(key) && target.closest(CONTROL_SELECTOR) !== null;
}
