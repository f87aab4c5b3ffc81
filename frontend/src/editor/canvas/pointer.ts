/** Converts mouse, pen and touch events into taps and drag gestures. */

import { getAllIds } from "@/document/drawing";
import type { Point } from "@/document/types";
import { getDistance } from "@/scene/geometry/point";
import { cancelGesture, canEditElements, commitGesture, editorSlice } from "@/session/editor";
import type { Session } from "@/session/session";
import { defineSlice } from "@/session/slice";
import { finishConnection, moveFreeEnd } from "./connection";
import { focusSelection, focusSurface, selectAndFocus } from "./focus";
import { createDragGesture, createMarqueeGesture, createPanGesture } from "./gestures/drag";
import type { Gesture, HitTarget, PointerSample } from "./gestures/gesture";
import { handleTap } from "./gestures/tap";
import { interactionSlice, resetInteraction } from "./interaction";
import { panBy, toCanvas } from "./viewport";

const DOUBLE_TAP_MS = 450;
const LONG_PRESS_MS = 400;

const MIDDLE_BUTTON = 1;

/** A drag within `edgeWidth` pixels of the window's edge pans by `step` pixels per frame. */
const AUTO_PAN = { edgeWidth: 20, step: 10 };

interface Press {
  readonly downEvent: PointerEvent;
  readonly start: PointerSample;
  readonly hit: HitTarget | undefined;
  lastEvent: PointerEvent;
  gesture?: Gesture;
}

interface PointerState {
  activePress?: Press;
  lastTap?: Press;
  hoverPosition?: Point;
}

/** Mutated in place: it changes on every pointer event, and nothing is rendered from it. */
const pointerSlice = defineSlice<PointerState>(() => ({}));

export function attachPointerListeners(
  session: Session,
  svg: SVGSVGElement,
  signal: AbortSignal,
): void {
  const options = { signal, passive: false };
  svg.addEventListener("pointerdown", (event) => onPointerDown(session, svg, event), options);
  svg.addEventListener("pointermove", (event) => onPointerMove(session, event), options);
  svg.addEventListener("pointerup", (event) => onPointerUp(session, event), options);
  svg.addEventListener(
    "pointercancel",
    () => pointerSlice.get(session).activePress && abortPointerGesture(session),
    options,
  );
  svg.addEventListener("pointerleave", () => onPointerLeave(session), options);
  svg.addEventListener("contextmenu", (event) => onContextMenu(session, event), options);
  // The default action would move the focus away from an inline editor that has just opened.
  for (const type of ["mousedown", "touchend"]) {
    svg.addEventListener(type, (event) => event.cancelable && event.preventDefault(), options);
  }
}

/** Returns the pointer's canvas coordinates, or undefined if it is outside the canvas. */
export function getPointerPosition(session: Session): Point | undefined {
  const { hoverPosition } = pointerSlice.get(session);
  return hoverPosition && toCanvas(session, hoverPosition);
}

function onPointerLeave(session: Session): void {
  pointerSlice.get(session).hoverPosition = undefined;
}

export function abortPointerGesture(session: Session): void {
  pointerSlice.get(session).activePress = undefined;
  cancelGesture(session);
  resetInteraction(session);
}

function onPointerDown(session: Session, svg: SVGSVGElement, event: PointerEvent): void {
  const pointer = pointerSlice.get(session);
  // A second pointer starts a pinch, which the viewport handles.
  if (!event.isPrimary) {
    if (pointer.activePress) abortPointerGesture(session);
    return;
  }
  if (event.button > MIDDLE_BUTTON) return;
  const hit = getHitTarget(event);
  // Blurring an open inline editor confirms it. If its text is invalid, it refocuses itself.
  focusSurface();
  const { inlineEdits, drawing } = editorSlice.get(session);
  if (inlineEdits.length > 0 || (hit && !getAllIds(drawing).includes(hit.id))) return;
  svg.setPointerCapture(event.pointerId);
  pointer.activePress = {
    downEvent: event,
    hit,
    start: toPointerSample(session, event),
    lastEvent: event,
  };
}

function onPointerMove(session: Session, event: PointerEvent): void {
  const sample = toPointerSample(session, event);
  const pointer = pointerSlice.get(session);
  const { activePress } = pointer;
  pointer.hoverPosition = sample.screenPosition;
  if (!activePress) {
    if (event.isPrimary) moveFreeEnd(session, sample.canvasPosition);
    return;
  }
  if (event.pointerId !== activePress.downEvent.pointerId) return;
  activePress.lastEvent = event;
  if (
    !activePress.gesture &&
    getDistance(activePress.start.screenPosition, sample.screenPosition) > getTapTolerance(event)
  ) {
    activePress.gesture = createGesture(
      session,
      activePress,
      event.timeStamp - activePress.downEvent.timeStamp,
    );
    interactionSlice.set(session, { dragging: true });
    if (!activePress.gesture.pansViewport) runAutoPan(session, activePress);
  }
  activePress.gesture?.onMove(sample);
}

/** Pans on each animation frame while `drag` is active and its pointer is near a window edge. */
function runAutoPan(session: Session, drag: Press): void {
  if (pointerSlice.get(session).activePress !== drag) return;
  const getPanStep = (coordinate: number, windowSize: number) =>
    coordinate < AUTO_PAN.edgeWidth
      ? AUTO_PAN.step
      : coordinate > windowSize - AUTO_PAN.edgeWidth
        ? -AUTO_PAN.step
        : 0;
  const step = {
    x: getPanStep(drag.lastEvent.clientX, innerWidth),
    y: getPanStep(drag.lastEvent.clientY, innerHeight),
  };
  if (step.x || step.y) {
    panBy(session, step);
    drag.gesture?.onMove(toPointerSample(session, drag.lastEvent));
  }
  requestAnimationFrame(() => runAutoPan(session, drag));
}

function createGesture(
  session: Session,
  { downEvent, hit, start }: Press,
  pressDurationMs: number,
): Gesture {
  const { spacePressed, connection } = interactionSlice.get(session);
  if (spacePressed || downEvent.button === MIDDLE_BUTTON || !canEditElements(session))
    return createPanGesture(session, start);
  if (connection)
    return {
      onMove: ({ canvasPosition }) => moveFreeEnd(session, canvasPosition),
      onEnd: () => finishConnection(session),
    };
  if (hit) return createDragGesture(session, hit, start);
  return downEvent.pointerType === "touch" && pressDurationMs < LONG_PRESS_MS
    ? createPanGesture(session, start)
    : createMarqueeGesture(session, start);
}

function onPointerUp(session: Session, event: PointerEvent): void {
  const pointer = pointerSlice.get(session);
  const { activePress: releasedPress, lastTap } = pointer;
  if (releasedPress?.downEvent.pointerId !== event.pointerId) return;
  const isDoubleTap =
    canEditElements(session) && lastTap !== undefined && isSecondTap(releasedPress, lastTap);
  pointer.activePress = undefined;
  pointer.lastTap = releasedPress.gesture || isDoubleTap ? undefined : releasedPress;
  if (releasedPress.gesture) {
    if (releasedPress.gesture.onEnd) releasedPress.gesture.onEnd();
    else commitAndFocus(session);
    interactionSlice.set(session, { dragging: false, marquee: null, guides: [] });
  } else if (event.button !== MIDDLE_BUTTON) {
    handleTap(session, releasedPress.hit, releasedPress.start, isDoubleTap);
  }
}

function commitAndFocus(session: Session): void {
  commitGesture(session);
  focusSelection(session);
}

function isSecondTap(second: Press, first: Press): boolean {
  return (
    second.hit?.id === first.hit?.id &&
    second.downEvent.timeStamp - first.downEvent.timeStamp < DOUBLE_TAP_MS &&
    getDistance(first.start.screenPosition, second.start.screenPosition) <=
      2 * getTapTolerance(second.downEvent)
  );
}

/** The selection toolbar replaces the native context menu. */
function onContextMenu(session: Session, event: MouseEvent): void {
  event.preventDefault();
  const hit = getHitTarget(event);
  const { selection, inlineEdits } = editorSlice.get(session);
  if (!hit || pointerSlice.get(session).activePress?.gesture || inlineEdits.length > 0) return;
  selectAndFocus(session, selection.has(hit.id) ? selection : [hit.id]);
}

/** Returns the maximum pointer movement, in pixels, that still counts as a tap. */
function getTapTolerance({ pointerType }: PointerEvent): number {
  return pointerType === "mouse" ? 4 : 10;
}

export function getHitTarget({
  target,
}: {
  readonly target: EventTarget | null;
}): HitTarget | undefined {
  const element = target instanceof Element ? target.closest<SVGElement>("[data-part]") : null;
  const { id, part } = element?.dataset ?? {};
  return id && part ? { id, part } : undefined;
}

function toPointerSample(session: Session, event: PointerEvent): PointerSample {
  const screenPosition = { x: event.clientX, y: event.clientY };
  const snapDisabled = event.altKey || event.ctrlKey || event.metaKey;
  return {
    canvasPosition: toCanvas(session, screenPosition),
    screenPosition,
    shiftKey: event.shiftKey,
    snapDisabled,
  };
}
