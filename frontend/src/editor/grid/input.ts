/** Converts pointer and key events on the grid into strokes, selections and pans. */

import { paintCells } from "@/document/grid/edits";
import { type Cell, DIRECTIONS, formatAddress, getCellKind } from "@/document/grid/spec";
import { clampCell, getCellAtPoint, getCellBox } from "@/scene/grid/geometry";
import { setSelection } from "@/session/editor";
import type { Session } from "@/session/session";
import { panBy, revealBox, toCanvas } from "../canvas/viewport";
import { getOptimisticSpec, requestSpecChange } from "./changeQueue";
import { paintingSlice, setBrush } from "./painting";
import { cancelStroke, extendStroke, finishStroke, selectCell } from "./stroke";

/** The maximum pointer movement that still counts as a tap. */
const TAP_TOLERANCE_PX = 8;
const MIDDLE_BUTTON = 1;

export function attachGridListeners(
  session: Session,
  svg: SVGSVGElement,
  signal: AbortSignal,
): void {
  let press: { downEvent: PointerEvent; lastEvent: PointerEvent; isPainting: boolean } | undefined;

  function focusCell(cell: Cell) {
    const element = svg.querySelector<SVGElement>(`[data-cell="${formatAddress(cell)}"]`);
    element?.focus({ preventScroll: true });
  }

  function cancelInput() {
    press = undefined;
    cancelStroke(session);
  }

  function onPointerDown(event: PointerEvent) {
    // A second pointer starts a pinch, which the viewport handles.
    if (!event.isPrimary) return cancelInput();
    if (event.button > MIDDLE_BUTTON) return;
    const cell = getEventCell(session, event);
    const isPainting =
      isInBounds(session, cell) &&
      paintingSlice.get(session).brush !== "select" &&
      event.button !== MIDDLE_BUTTON;
    press = { downEvent: event, lastEvent: event, isPainting };
    svg.setPointerCapture(event.pointerId);
    focusCell(clampToGrid(session, cell));
    if (isPainting) extendStroke(session, cell);
  }

  function onPointerMove(event: PointerEvent) {
    if (press?.downEvent.pointerId !== event.pointerId) return;
    const { downEvent, lastEvent, isPainting } = press;
    if (isPainting)
      return extendStroke(session, clampToGrid(session, getEventCell(session, event)));
    const [x, y] = [event.clientX - lastEvent.clientX, event.clientY - lastEvent.clientY];
    if (lastEvent === downEvent && Math.hypot(x, y) <= TAP_TOLERANCE_PX) return;
    panBy(session, { x, y });
    press.lastEvent = event;
  }

  function onPointerUp(event: PointerEvent) {
    if (press?.downEvent.pointerId !== event.pointerId) return;
    const { downEvent, lastEvent, isPainting } = press;
    press = undefined;
    if (isPainting) finishStroke(session);
    else if (lastEvent === downEvent && isInBounds(session, getEventCell(session, downEvent)))
      selectCell(session, getEventCell(session, downEvent));
    else if (lastEvent === downEvent) setSelection(session, []);
    focusCell(clampToGrid(session, paintingSlice.get(session).cursor));
  }

  function moveCursor(from: Cell, direction: { x: number; y: number }, isPainting: boolean) {
    const to = clampToGrid(session, {
      row: from.row + direction.y,
      column: from.column + direction.x,
    });
    if (isPainting) for (const cell of [from, to]) extendStroke(session, cell);
    else selectCell(session, to);
    focusCell(to);
    revealBox(session, getCellBox(to));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, shiftKey } = event;
    const { brush, strokeCells, jumpSource } = paintingSlice.get(session);
    const cursor = clampToGrid(session, paintingSlice.get(session).cursor);
    const direction = DIRECTIONS.find(({ action }) => key.toLowerCase() === `arrow${action}`);
    if (direction) {
      moveCursor(cursor, direction, shiftKey && brush !== "select");
    } else if (key === "Enter" || key === " ") {
      extendStroke(session, cursor);
      finishStroke(session);
    } else if (key === "Delete" || key === "Backspace") {
      requestSpecChange(session, (spec) => paintCells(spec, [cursor], "floor"));
    } else if (key === "Escape") {
      if (strokeCells.length > 0 || jumpSource) cancelInput();
      else if (brush !== "select") setBrush(session, "select");
      else setSelection(session, []);
    } else {
      return;
    }
    event.preventDefault();
  }

  const options = { signal, passive: false };
  svg.addEventListener("pointerdown", onPointerDown, options);
  svg.addEventListener("pointermove", onPointerMove, options);
  svg.addEventListener("pointerup", onPointerUp, options);
  svg.addEventListener("pointercancel", cancelInput, options);
  // The default actions would move the focus, and treat a fast stroke as a fling gesture.
  for (const type of ["mousedown", "touchmove", "touchend"]) {
    svg.addEventListener(type, (event) => event.cancelable && event.preventDefault(), options);
  }
  svg.addEventListener("keydown", onKeyDown, options);
  addEventListener(
    "keyup",
    ({ key }) => key === "Shift" && !press && finishStroke(session),
    options,
  );
  addEventListener(
    "blur",
    () => paintingSlice.get(session).strokeCells.length > 0 && cancelInput(),
    options,
  );
}

function getEventCell(session: Session, { clientX, clientY }: PointerEvent): Cell {
  return getCellAtPoint(toCanvas(session, { x: clientX, y: clientY }));
}

function isInBounds(session: Session, cell: Cell): boolean {
  const spec = getOptimisticSpec(session);
  return spec !== undefined && getCellKind(spec, cell) !== undefined;
}

function clampToGrid(session: Session, cell: Cell): Cell {
  const spec = getOptimisticSpec(session);
  return spec ? clampCell(spec, cell) : cell;
}
