/** Opens, confirms and cancels the inline editor for names, probabilities and rewards. */

import type { FocusEvent } from "react";
import { createId, createState, findById, getOutcomes } from "@/document/drawing";
import { createInlineEdit, type InlineEdit } from "@/document/inlineEdit";
import { addState, generateStateName } from "@/document/states";
import type { Drawing, Id, Point } from "@/document/types";
import {
  commitGesture,
  editorSlice,
  getDrawing,
  previewEdit,
  setInlineEdits,
  setSelection,
} from "@/session/editor";
import type { Session } from "@/session/session";
import { focusSelection } from "./focus";
import { interactionSlice } from "./interaction";

/** Edits `targets` in order. The edits complete the current gesture and share its undo step. */
export function startInlineEdit(session: Session, ...targets: InlineEdit[]): void {
  interactionSlice.set(session, { explicitlySelected: false });
  setInlineEdits(session, targets);
}

export function editElementText(session: Session, id: Id): void {
  const { drawing } = editorSlice.get(session);
  const action = findById(drawing.actions, findById(drawing.outcomes, id)?.action ?? "");
  // The arrow of a named action with one outcome has no label: its text is on the action.
  const labelOwnerId =
    action?.name && getOutcomes(drawing, action.id).length === 1 ? action.id : id;
  setSelection(session, [labelOwnerId]);
  startInlineEdit(session, createInlineEdit(drawing, labelOwnerId));
}

/** Adds a state to the uncommitted preview of the current gesture, and returns its id. */
export function previewNewState(session: Session, position: Point): Id {
  const state = createState({ name: generateStateName(getDrawing(session)), position });
  previewEdit(session, (drawing) => addState(drawing, state));
  return state.id;
}

export function createStateAt(session: Session, position: Point): Id {
  const id = previewNewState(session, position);
  editElementText(session, id);
  return id;
}

export function createNoteAt(session: Session, position: Point): Id {
  const note = { id: createId(), text: "", position };
  previewEdit(session, (drawing) => ({ ...drawing, notes: [...drawing.notes, note] }));
  editElementText(session, note.id);
  return note.id;
}

/** Previews `edited`, the result of the current inline edit, and advances to the next target. */
export function confirmInlineEdit(session: Session, edited: Drawing): void {
  const [target, ...remainingTargets] = editorSlice.get(session).inlineEdits;
  if (!target) return;
  previewEdit(session, () => edited);
  // Select the outcome's action, so that the next outcome can be added from the keyboard.
  const action = findById(edited.outcomes, target.id)?.action ?? "";
  const actionName = target.kind !== "outcome" && findById(edited.actions, action)?.name;
  setSelection(session, [remainingTargets[0]?.id ?? (actionName ? action : target.id)]);
  if (remainingTargets.length > 0) setInlineEdits(session, remainingTargets);
  else commitGesture(session);
}

/** Whether the blur `event` moved the focus out of the editor of `target`, which is still open. */
export function hasLostFocus(session: Session, target: InlineEdit, event: FocusEvent): boolean {
  return (
    editorSlice.get(session).inlineEdits[0] === target &&
    !event.currentTarget.contains(event.relatedTarget) &&
    // A field remains `document.activeElement` when the window itself loses the focus.
    document.activeElement !== event.target
  );
}

/** Focuses the selection after the last inline editor has closed and its edit has rendered. */
export function restoreCanvasFocus(session: Session): void {
  queueMicrotask(() => {
    if (editorSlice.get(session).inlineEdits.length === 0) focusSelection(session);
  });
}
