/**
 * Pan and zoom. Screen coordinates are window coordinates, because the canvas fills the window.
 */

import { type Selection, select } from "d3-selection";
import {
  type D3ZoomEvent,
  type ZoomBehavior,
  type ZoomTransform,
  zoom,
  zoomIdentity,
} from "d3-zoom";
import { isDrawnAsCells } from "@/document/generators";
import type { Id, Point } from "@/document/types";
import { type Box, expandBox, getCenter } from "@/scene/geometry/box";
import { getDrawing } from "@/session/editor";
import type { Session } from "@/session/session";
import { defineSlice } from "@/session/slice";
import { clamp } from "@/shared/clamp";
import { getElementBounds, renderedSceneSlice } from "./renderedScene";

const MIN_SCALE = 0.05;
const MAX_SCALE = 4;
/** Limits `zoomToFit`, so that a small drawing is not enlarged to fill the window. */
const MAX_FIT_SCALE = { graph: 1.1, grid: 1.8 };
const MARGIN = 32;
const PIXELS_PER_LINE = 16;

/** d3's default extent measures the canvas, forcing a layout. Unconstrained zooming ignores it. */
const UNUSED_EXTENT: [[number, number], [number, number]] = [
  [0, 0],
  [1, 1],
];

interface Surface {
  readonly selection: Selection<SVGSVGElement, unknown, null, undefined>;
  readonly behavior: ZoomBehavior<SVGSVGElement, unknown>;
}

interface ViewportState {
  readonly transform: ZoomTransform;
  /** The attached canvas; null while none is mounted. */
  readonly surface: Surface | null;
  /** Mutated in place, because nothing is rendered from it. */
  readonly pendingUpdates: (() => void)[];
}

const viewportSlice = defineSlice<ViewportState>(() => ({
  transform: zoomIdentity,
  surface: null,
  pendingUpdates: [],
}));

export function getTransform(session: Session): ZoomTransform {
  return viewportSlice.get(session).transform;
}

/** Returns the transform from canvas to screen coordinates, or the result of `selector` on it. */
export function useViewport<Selected = ZoomTransform>(
  selector = (transform: ZoomTransform) => transform as Selected,
): Selected {
  return viewportSlice.useState(({ transform }) => selector(transform));
}

/** Single-pointer input is handled by the gestures. A trackpad pinch is a wheel event with Ctrl. */
function createZoomBehavior(session: Session): Surface["behavior"] {
  return zoom<SVGSVGElement, unknown>()
    .scaleExtent([MIN_SCALE, MAX_SCALE])
    .extent(UNUSED_EXTENT)
    .touchable(true)
    .filter((event: WheelEvent | TouchEvent) =>
      "touches" in event ? event.touches.length > 1 : event.type === "wheel" && isZoomEvent(event),
    )
    .wheelDelta((event: WheelEvent) => clamp(-getWheelDelta(event).y / 70, -0.25, 0.25))
    .on("zoom", ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) =>
      viewportSlice.set(session, { transform }),
    );
}

function isZoomEvent(event: WheelEvent): boolean {
  return event.ctrlKey || event.metaKey;
}

function getWheelDelta({ deltaX, deltaY, deltaMode }: WheelEvent): Point {
  const unit = deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
  return { x: deltaX * unit, y: deltaY * unit };
}

function onWheel(session: Session, event: WheelEvent): void {
  event.preventDefault();
  if (isZoomEvent(event)) return;
  const { x, y } = getWheelDelta(event);
  panBy(session, event.shiftKey && x === 0 ? { x: -y, y: 0 } : { x: -x, y: -y });
}

export function attachViewport(session: Session, svg: SVGSVGElement, signal: AbortSignal): void {
  const behavior = createZoomBehavior(session);
  const selection = select(svg)
    .call(behavior)
    .on("wheel.pan", (event) => onWheel(session, event), { passive: false });
  selection.call(behavior.transform, getTransform(session));
  viewportSlice.set(session, { surface: { selection, behavior } });
  signal.addEventListener("abort", () => viewportSlice.set(session, { surface: null }));
  attachResizeListener(session, signal);
  requestAnimationFrame(() => flushViewportUpdates(session));
}

/** Keeps a fully visible drawing in view when the window's width changes (rotation, projector). */
function attachResizeListener(session: Session, signal: AbortSignal): void {
  let previousSize = { x: innerWidth, y: innerHeight };
  function onResize() {
    const { bounds } = renderedSceneSlice.get(session);
    const topLeft = toScreen(getTransform(session), bounds);
    const bottomRight = toScreen(getTransform(session), {
      x: bounds.x + bounds.width,
      y: bounds.y + bounds.height,
    });
    const wasInView =
      Math.min(topLeft.x, topLeft.y) >= 0 &&
      bottomRight.x <= previousSize.x &&
      bottomRight.y <= previousSize.y;
    // Ignore height-only changes, which a phone's keyboard and browser bars cause.
    if (wasInView && innerWidth !== previousSize.x) revealBox(session, bounds);
    previousSize = { x: innerWidth, y: innerHeight };
  }
  addEventListener("resize", onResize, { signal });
}

/** Runs `update` once a canvas is attached and the latest edit has been rendered. */
function scheduleViewportUpdate(session: Session, update: () => void): void {
  viewportSlice.get(session).pendingUpdates.push(update);
  requestAnimationFrame(() => flushViewportUpdates(session));
}

function flushViewportUpdates(session: Session): void {
  const { surface, pendingUpdates } = viewportSlice.get(session);
  if (surface) for (const update of pendingUpdates.splice(0)) update();
}

export function toCanvas(session: Session, { x, y }: Point): Point {
  const transform = getTransform(session);
  return { x: transform.invertX(x), y: transform.invertY(y) };
}

export function toScreen(transform: ZoomTransform, { x, y }: Point): Point {
  return { x: transform.applyX(x), y: transform.applyY(y) };
}

/** Pans by `x` and `y` screen pixels. */
export function panBy(session: Session, { x, y }: Point): void {
  const { k } = getTransform(session);
  const { surface } = viewportSlice.get(session);
  surface?.selection.call(surface.behavior.translateBy, x / k, y / k);
}

export function zoomBy(session: Session, factor: number): void {
  const { x, y } = getCenter(getUncoveredArea());
  const { surface } = viewportSlice.get(session);
  surface?.selection.call(surface.behavior.scaleBy, factor, [x, y]);
}

/** Zooms and centers the viewport on the whole drawing. */
export function zoomToFit(session: Session): void {
  scheduleViewportUpdate(session, () => {
    const { bounds } = renderedSceneSlice.get(session);
    const kind = isDrawnAsCells(getDrawing(session)) ? "grid" : "graph";
    zoomToBox(session, bounds, bounds.width > 0 ? MAX_FIT_SCALE[kind] : 1);
  });
}

/** Brings `ids` into view with the smallest viewport change. */
export function revealElements(session: Session, ids: Iterable<Id>): void {
  scheduleViewportUpdate(session, () => {
    const box = getElementBounds(renderedSceneSlice.get(session), new Set(ids));
    if (box) revealBox(session, box);
  });
}

export function revealBox(session: Session, box: Box): void {
  const area = getUncoveredArea();
  const { k } = getTransform(session);
  if (box.width * k > area.width || box.height * k > area.height) {
    zoomToBox(session, box, k);
    return;
  }
  const topLeft = toScreen(getTransform(session), box);
  const computePanOffset = (axis: keyof Point, side: "width" | "height") => {
    const startOverflow = area[axis] - topLeft[axis];
    const endOverflow = topLeft[axis] + box[side] * k - area[axis] - area[side];
    return startOverflow > 0 ? startOverflow + MARGIN : endOverflow > 0 ? -endOverflow - MARGIN : 0;
  };
  panBy(session, { x: computePanOffset("x", "width"), y: computePanOffset("y", "height") });
}

function zoomToBox(session: Session, box: Box, maxScale: number): void {
  const area = expandBox(getUncoveredArea(), -Math.min(MARGIN, innerWidth / 40));
  const scale = Math.min(maxScale, area.width / box.width, area.height / box.height);
  const [to, from] = [getCenter(area), getCenter(box)];
  const { surface } = viewportSlice.get(session);
  surface?.selection.call(
    surface.behavior.transform,
    zoomIdentity
      .translate(to.x, to.y)
      .scale(Math.max(scale, MIN_SCALE))
      .translate(-from.x, -from.y),
  );
}

/** Returns the screen area outside all bars and panels, which are marked with `data-covers`. */
export function getUncoveredArea(): Box {
  const getOverlayRects = (side: string) =>
    [...document.querySelectorAll(`[data-covers="${side}"]`)]
      .map((element) => element.getBoundingClientRect())
      .filter(({ width }) => width > 0);
  const top = Math.max(0, ...getOverlayRects("top").map((rect) => rect.bottom));
  const visibleHeight = visualViewport?.height ?? innerHeight;
  const bottom = Math.min(visibleHeight, ...getOverlayRects("bottom").map((rect) => rect.top));
  // In portrait orientation the side panel is below the bottom bar, and is excluded here.
  const sidePanels = getOverlayRects("right").filter((rect) => rect.top < bottom);
  const right = Math.min(innerWidth, ...sidePanels.map((rect) => rect.left));
  const left = Math.max(0, ...getOverlayRects("left").map((rect) => rect.right));
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function getViewportCenter(session: Session): Point {
  return toCanvas(session, getCenter(getUncoveredArea()));
}
