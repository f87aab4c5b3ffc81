/** Handles clicks and taps on the canvas. */

import { editorSlice, setSelection, setTool } from "@/session/editor";
import type { Session } from "@/session/session";
import { finishConnection, moveFreeEnd, startConnection } from "../connection";
import { selectAndFocus } from "../focus";
import { createNoteAt, createStateAt, editElementText } from "../inlineEditing";
import { interactionSlice } from "../interaction";
import type { HitTarget, PointerSample } from "./gesture";
import { snapToStates } from "./move";

export function handleTap(
  session: Session,
  hit: HitTarget | undefined,
  pointer: PointerSample,
  isDoubleTap: boolean,
): void {
  const { tool, selection } = editorSlice.get(session);
  if (interactionSlice.get(session).connection) {
    moveFreeEnd(session, pointer.canvasPosition);
    finishConnection(session);
  } else if (!hit) {
    handleBackgroundTap(session, pointer, isDoubleTap);
  } else if (pointer.shiftKey) {
    const otherIds = [...selection].filter((id) => id !== hit.id);
    selectAndFocus(session, selection.has(hit.id) ? otherIds : [...otherIds, hit.id]);
  } else if (isDoubleTap) {
    editElementText(session, hit.id);
  } else if ((tool === "action" || tool === "arrow") && /^(state|rim|dot)$/.test(hit.part)) {
    startConnection(session, "new", hit.id);
    moveFreeEnd(session, pointer.canvasPosition);
  } else {
    selectAndFocus(session, [hit.id]);
  }
}

function handleBackgroundTap(
  session: Session,
  { canvasPosition, shiftKey }: PointerSample,
  isDoubleTap: boolean,
): void {
  const { tool } = editorSlice.get(session);
  if (tool === "note") {
    createNoteAt(session, canvasPosition);
    setTool(session, "select");
  } else if (tool === "state" || isDoubleTap) {
    createStateAt(session, snapToStates(session, canvasPosition).position);
  } else if (!shiftKey) {
    setSelection(session, []);
  }
}
