/** Canvas-specific key handling. All other keys are command shortcuts. */

import type { Point } from "@/document/types";
import { ORIGIN, offsetByAngle } from "@/scene/geometry/point";
import { applyEdit, canEditElements, editorSlice } from "@/session/editor";
import type { Session } from "@/session/session";
import { handleConnectionKey } from "./connectionKeys";
import { SURFACE_ID, selectAndFocus } from "./focus";
import { translateElements, translateLabel } from "./gestures/move";
import { editElementText } from "./inlineEditing";
import { interactionSlice } from "./interaction";
import { abortPointerGesture, getHitTarget } from "./pointer";
import { getElementPosition, getElementPositions, renderedSceneSlice } from "./renderedScene";
import { ARROW_KEY_ANGLES, findNearestInDirection } from "./spatialSearch";
import { panBy, revealElements } from "./viewport";

const NUDGE_STEP = 10;
const LARGE_NUDGE_STEP = 50;
const PAN_STEP = 80;

export function attachKeyListeners(
  session: Session,
  svg: SVGSVGElement,
  signal: AbortSignal,
): void {
  const releaseSpace = () => interactionSlice.set(session, { spacePressed: false });
  // Listeners on `document` run before the command shortcuts, which listen on `window`.
  document.addEventListener("keydown", (event) => onKeyDown(session, event), { signal });
  document.addEventListener("keyup", ({ key }) => key === " " && releaseSpace(), { signal });
  window.addEventListener("blur", releaseSpace, { signal });
  // Attached to the parent, because Chromium makes an SVG element with a focus listener focusable.
  svg.parentElement?.addEventListener("focusin", (event) => selectFocusedElement(session, event), {
    signal,
  });
}

function selectFocusedElement(session: Session, event: FocusEvent): void {
  const id = getHitTarget(event)?.id;
  if (!id || editorSlice.get(session).selection.has(id)) return;
  selectAndFocus(session, [id]);
  revealElements(session, [id]);
}

function onKeyDown(session: Session, event: KeyboardEvent): void {
  const { connection, dragging } = interactionSlice.get(session);
  const { target } = event;
  const isCanvasEvent =
    target === document.body || (target instanceof Element && target.closest(`#${SURFACE_ID}`));
  if ((dragging || connection) && event.key === "Escape") {
    abortPointerGesture(session);
    event.preventDefault();
  } else if (dragging) {
    // Block shortcuts, so that no command edits the drawing during a drag.
    event.preventDefault();
  } else if (
    isCanvasEvent &&
    (connection ? handleConnectionKey(session, connection, event) : handleCanvasKey(session, event))
  ) {
    event.preventDefault();
  }
}

/** Returns true if the key was handled. */
function handleCanvasKey(session: Session, event: KeyboardEvent): boolean {
  const activeId = [...editorSlice.get(session).selection].at(-1);
  const angle = ARROW_KEY_ANGLES.get(event.key);
  if (event.key === " ") interactionSlice.set(session, { spacePressed: true });
  else if (event.key === "Enter" && activeId) editElementText(session, activeId);
  else if (angle === undefined) return false;
  else if (event.altKey) selectInDirection(session, angle, event.shiftKey);
  else if (activeId && canEditElements(session))
    nudgeSelection(
      session,
      offsetByAngle(ORIGIN, angle, event.shiftKey ? LARGE_NUDGE_STEP : NUDGE_STEP),
      event,
    );
  else panBy(session, offsetByAngle(ORIGIN, angle, -PAN_STEP));
  return true;
}

/** Selects the nearest element in direction `angle`. With `extend`, adds it to the selection. */
function selectInDirection(session: Session, angle: number, extend: boolean): void {
  const scene = renderedSceneSlice.get(session);
  const selectedIds = [...editorSlice.get(session).selection];
  const from = getElementPosition(scene, selectedIds.at(-1) ?? "");
  const next = from
    ? findNearestInDirection(from, angle, getElementPositions(scene))
    : getElementPositions(scene)[0];
  if (!next) return;
  selectAndFocus(session, [...(extend ? selectedIds : []), next.id]);
  revealElements(session, [next.id]);
}

function nudgeSelection(
  session: Session,
  offset: Point,
  { ctrlKey, metaKey }: KeyboardEvent,
): void {
  const scene = renderedSceneSlice.get(session);
  const { selection } = editorSlice.get(session);
  applyEdit(
    session,
    (drawing) =>
      ctrlKey || metaKey
        ? [...selection].reduce((result, id) => translateLabel(result, scene, id, offset), drawing)
        : translateElements(drawing, scene, selection, offset),
    "nudge",
  );
  if (selection.size === 1) revealElements(session, selection);
}
