/** The outlines at which curves end: state circles, terminal squares and action dots. */

import type { Point } from "@/document/types";
import { type Curve, createParabola, evaluateCurve, sliceCurve } from "./curve";
import { getAngle, getDistance, offsetByAngle } from "./point";

export const STATE_RADIUS = 48;
export const TERMINAL_HALF_SIDE = 44;
const TERMINAL_CORNER_RADIUS = 10;
export const DOT_RADIUS = 7;

/** The gap between an arrow's tip and its target, which avoids overlapping the target's stroke. */
const TIP_GAP = 2.5;

/** A rounded square, which is a circle when `cornerRadius` equals `radius`. */
export interface Outline {
  readonly position: Point;
  readonly radius: number;
  readonly cornerRadius: number;
}

export function getStateOutline(position: Point, terminal: boolean): Outline {
  return terminal
    ? { position, radius: TERMINAL_HALF_SIDE, cornerRadius: TERMINAL_CORNER_RADIUS }
    : { position, radius: STATE_RADIUS, cornerRadius: STATE_RADIUS };
}

export function getDotOutline(position: Point): Outline {
  return { position, radius: DOT_RADIUS, cornerRadius: DOT_RADIUS };
}

/** Returns the distance from the outline to `point`, negative inside. */
export function getSignedDistance(
  { position, radius, cornerRadius }: Outline,
  point: Point,
): number {
  const x = Math.max(Math.abs(point.x - position.x) - radius + cornerRadius, 0);
  const y = Math.max(Math.abs(point.y - position.y) - radius + cornerRadius, 0);
  return Math.sqrt(x * x + y * y) - cornerRadius;
}

/** Clips a center-to-center `curve` to the segment outside the outlines `from` and `to`. */
export function clipCurve(curve: Curve, from: Outline, to: Outline): Curve {
  return sliceCurve(
    curve,
    findExitParameter(curve, from, 0, 0),
    findExitParameter(curve, to, 1, TIP_GAP),
  );
}

/** Bisects for the parameter at which `curve`, starting from `end`, is `gap` outside `outline`. */
function findExitParameter(curve: Curve, outline: Outline, end: 0 | 1, gap: number): number {
  let inside: number = end;
  let outside = 0.5;
  // If a dot is near a state, the state covers more than half of the curve.
  if (getSignedDistance(outline, evaluateCurve(curve, outside)) < gap) outside = 1 - end;
  for (let iteration = 0; iteration < 10; iteration++) {
    const t = (inside + outside) / 2;
    if (getSignedDistance(outline, evaluateCurve(curve, t)) < gap) inside = t;
    else outside = t;
  }
  return outside;
}

/** Returns the curve through `from`, `middle` and `to`, which is a loop if `from` equals `to`. */
export function createConnector(from: Point, middle: Point, to: Point): Curve {
  if (getDistance(from, to) > 0) return createParabola(from, middle, to);
  const apexDistance = Math.max(getDistance(from, middle), STATE_RADIUS + 20);
  const angle = getAngle(from, middle);
  const controlCenter = offsetByAngle(from, angle, (apexDistance * 4) / 3);
  const spread = 46 + apexDistance / 3;
  return {
    start: from,
    startControl: offsetByAngle(controlCenter, angle - Math.PI / 2, spread),
    endControl: offsetByAngle(controlCenter, angle + Math.PI / 2, spread),
    end: to,
  };
}
