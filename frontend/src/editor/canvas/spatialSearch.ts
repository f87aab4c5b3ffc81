/** Spatial queries for keyboard editing: directional navigation and free positions. */

import type { Point } from "@/document/types";
import { STATE_RADIUS } from "@/scene/geometry/outline";
import {
  getAngle,
  getAngleDifference,
  getDistance,
  offsetByAngle,
  toRadians,
} from "@/scene/geometry/point";
import { editorSlice } from "@/session/editor";
import type { Session } from "@/session/session";
import {
  type ElementPosition,
  getElementPosition,
  getElementPositions,
  renderedSceneSlice,
} from "./renderedScene";
import { getViewportCenter } from "./viewport";

export const ARROW_KEY_ANGLES = new Map([
  ["ArrowRight", toRadians(0)],
  ["ArrowDown", toRadians(90)],
  ["ArrowLeft", toRadians(180)],
  ["ArrowUp", toRadians(270)],
]);

/** The distance between the centers of adjacent states. It fits an action and its label. */
export const STATE_SPACING = 260;

/** Returns the nearest candidate within 60° of `angle`, with a penalty for angular deviation. */
export function findNearestInDirection(
  from: Point,
  angle: number,
  candidates: readonly ElementPosition[],
) {
  const getDeviation = ({ position }: ElementPosition) =>
    getAngleDifference(getAngle(from, position), angle);
  const computeCost = (candidate: ElementPosition) =>
    getDistance(from, candidate.position) * (1 + 2 * getDeviation(candidate));
  return candidates
    .filter(
      (candidate) =>
        getDistance(from, candidate.position) > 0 && getDeviation(candidate) < toRadians(60),
    )
    .sort((a, b) => computeCost(a) - computeCost(b))[0];
}

/**
 * Returns `origin` if a state fits there, otherwise the first free position on rings around it.
 */
export function findFreePosition(origin: Point, occupied: readonly ElementPosition[]): Point {
  for (let ring = 0; ; ring++) {
    const freePosition = [0, 90, 180, 270, 45, 135, 225, 315]
      .map((degrees) => offsetByAngle(origin, toRadians(degrees), ring * STATE_SPACING))
      .find((position) =>
        occupied.every((other) => getDistance(other.position, position) > 2.5 * STATE_RADIUS),
      );
    if (freePosition) return { x: Math.round(freePosition.x), y: Math.round(freePosition.y) };
  }
}

/** Returns a free position near the selection, or near the viewport's center if there is none. */
export function findInsertionPosition(session: Session): Point {
  const scene = renderedSceneSlice.get(session);
  const activeId = [...editorSlice.get(session).selection].at(-1);
  return findFreePosition(
    getElementPosition(scene, activeId ?? "") ?? getViewportCenter(session),
    getElementPositions(scene),
  );
}
