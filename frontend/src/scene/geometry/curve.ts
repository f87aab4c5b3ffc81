import type { Point } from "@/document/types";
import { getAngle, getDistance, interpolatePoints, offsetByAngle } from "./point";

/** A cubic Bézier curve, which both SVG and TikZ support natively. */
export interface Curve {
  readonly start: Point;
  readonly startControl: Point;
  readonly endControl: Point;
  readonly end: Point;
}

export function createLine(start: Point, end: Point): Curve {
  return createParabola(start, interpolatePoints(start, end), end);
}

/** Returns the parabola from `start` to `end` that passes through `middle` at t = 0.5. */
export function createParabola(start: Point, middle: Point, end: Point): Curve {
  const control = interpolatePoints(interpolatePoints(start, end), middle, 2);
  return {
    start,
    startControl: interpolatePoints(start, control, 2 / 3),
    endControl: interpolatePoints(end, control, 2 / 3),
    end,
  };
}

/**
 * Returns the parabola whose midpoint is `bendOffset` to the left of the chord from `start` to
 * `end`.
 */
export function createBentCurve(start: Point, end: Point, bendOffset: number): Curve {
  const middle = offsetByAngle(
    interpolatePoints(start, end),
    getAngle(start, end) - Math.PI / 2,
    bendOffset,
  );
  return createParabola(start, middle, end);
}

export function evaluateCurve({ start, startControl, endControl, end }: Curve, t: number): Point {
  const s = 1 - t;
  const a = s * s * s;
  const b = 3 * s * s * t;
  const c = 3 * s * t * t;
  const d = t * t * t;
  return {
    x: a * start.x + b * startControl.x + c * endControl.x + d * end.x,
    y: a * start.y + b * startControl.y + c * endControl.y + d * end.y,
  };
}

export function getTangentAngle(curve: Curve, t: number): number {
  return getAngle(evaluateCurve(curve, t - 0.001), evaluateCurve(curve, t + 0.001));
}

/** Approximates the arc length as the mean of the chord and control polygon lengths. */
export function estimateLength({ start, startControl, endControl, end }: Curve): number {
  const polygon =
    getDistance(start, startControl) +
    getDistance(startControl, endControl) +
    getDistance(endControl, end);
  return (polygon + getDistance(start, end)) / 2;
}

/** Returns the segment of `curve` between the parameters `from` and `to`. */
export function sliceCurve(curve: Curve, from: number, to: number): Curve {
  return {
    start: evaluateCurve(curve, from),
    startControl: evaluateBlossom(curve, from, from, to),
    endControl: evaluateBlossom(curve, from, to, to),
    end: evaluateCurve(curve, to),
  };
}

/** De Casteljau's algorithm with a separate parameter at each level. */
function evaluateBlossom(curve: Curve, first: number, second: number, third: number): Point {
  const a = interpolatePoints(curve.start, curve.startControl, first);
  const b = interpolatePoints(curve.startControl, curve.endControl, first);
  const c = interpolatePoints(curve.endControl, curve.end, first);
  return interpolatePoints(interpolatePoints(a, b, second), interpolatePoints(b, c, second), third);
}

/** Removes approximately `startLength` and `endLength` from the ends of `curve`. */
export function shortenCurve(curve: Curve, startLength: number, endLength: number): Curve {
  const toParameter = (length: number, end: Point, control: Point) =>
    Math.min(0.45, length / (3 * getDistance(end, control) || 1));
  return sliceCurve(
    curve,
    toParameter(startLength, curve.start, curve.startControl),
    1 - toParameter(endLength, curve.end, curve.endControl),
  );
}

export function toSvgPath({ start, startControl, endControl, end }: Curve): string {
  return `M${formatPoint(start)}C${formatPoint(startControl)} ${formatPoint(endControl)} ${formatPoint(end)}`;
}

/** Formats a point as an SVG coordinate pair, to one decimal place. */
export function formatPoint({ x, y }: Point): string {
  return `${Math.round(x * 10) / 10},${Math.round(y * 10) / 10}`;
}
