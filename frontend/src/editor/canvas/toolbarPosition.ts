/**
 * Positions the selection toolbar near the selection, with the least overlap of other elements.
 */

import type { ZoomTransform } from "d3-zoom";
import type { Point } from "@/document/types";
import {
  type Box,
  createAdjacentBox,
  createCenteredBox,
  getCenter,
  getCircleBox,
  type Size,
} from "@/scene/geometry/box";
import { STATE_RADIUS } from "@/scene/geometry/outline";
import { clampBoxToArea } from "./Floating";
import type { RenderedScene } from "./renderedScene";
import { getUncoveredArea, toScreen } from "./viewport";

/**
 * Candidate distances from the selection, in pixels. The smallest leaves a state's rim uncovered.
 */
const GAPS = [24, 56, 88];
/** Clockwise from the positive x axis, in order of preference: above, below, corners, sides. */
const CANDIDATE_ANGLES = [6, 2, 7, 5, 1, 3, 0, 4].map((eighths) => (eighths * Math.PI) / 4);
const DOT_CLEARANCE = 12;

export function computeToolbarPosition(
  scene: RenderedScene,
  transform: ZoomTransform,
  selectionBox: Box,
  size: Size,
): Point {
  const obstacles = [
    selectionBox,
    ...[...scene.labels, ...scene.notes].map(({ box }) => box),
    ...scene.states.map((state) => getCircleBox(state.position, STATE_RADIUS)),
    ...scene.dots.map((dot) => getCircleBox(dot.position, DOT_CLEARANCE)),
  ].map((box) => toScreenBox(transform, box));
  const [area, selectionScreenBox] = [getUncoveredArea(), toScreenBox(transform, selectionBox)];
  const candidates = GAPS.flatMap((gap) =>
    CANDIDATE_ANGLES.map((angle) => {
      const edge = getCenter(
        createAdjacentBox(getCenter(selectionScreenBox), angle, 0, selectionScreenBox),
      );
      const box = clampBoxToArea(area, createAdjacentBox(edge, angle, gap, size));
      return {
        box,
        overlap: obstacles.reduce(
          (sum, obstacle) => sum + computeIntersectionArea(box, obstacle),
          0,
        ),
      };
    }),
  );
  return getCenter(
    candidates.reduce((best, next) => (next.overlap < best.overlap ? next : best)).box,
  );
}

function toScreenBox(transform: ZoomTransform, box: Box): Box {
  const { k } = transform;
  return createCenteredBox(toScreen(transform, getCenter(box)), {
    width: box.width * k,
    height: box.height * k,
  });
}

function computeIntersectionArea(first: Box, second: Box): number {
  const width =
    Math.min(first.x + first.width, second.x + second.width) - Math.max(first.x, second.x);
  const height =
    Math.min(first.y + first.height, second.y + second.height) - Math.max(first.y, second.y);
  return Math.max(0, width) * Math.max(0, height);
}
