import type { Point } from "@/document/types";

export const ORIGIN: Point = { x: 0, y: 0 };

export function addPoints(a: Point, b: Point): Point {
  return { x: a.x + b.x, y: a.y + b.y };
}

export function subtractPoints(a: Point, b: Point): Point {
  return { x: a.x - b.x, y: a.y - b.y };
}

export function getDistance(a: Point, b: Point): number {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

/** Interpolates linearly from `a` (`fraction` 0) to `b` (`fraction` 1). */
export function interpolatePoints(a: Point, b: Point, fraction = 0.5): Point {
  return { x: a.x + (b.x - a.x) * fraction, y: a.y + (b.y - a.y) * fraction };
}

/** The direction from `a` to `b`, in radians clockwise from east. */
export function getAngle(a: Point, b: Point): number {
  return Math.atan2(b.y - a.y, b.x - a.x);
}

export function offsetByAngle(from: Point, angle: number, length: number): Point {
  return { x: from.x + Math.cos(angle) * length, y: from.y + Math.sin(angle) * length };
}

/** Returns the rotation from angle `from` to angle `to`, in [−π, π], with clockwise positive. */
export function getSignedAngleDifference(from: number, to: number): number {
  return Math.atan2(Math.sin(to - from), Math.cos(to - from));
}

/** The smaller angle between two directions, from 0 to π. */
export function getAngleDifference(a: number, b: number): number {
  return Math.abs(getSignedAngleDifference(a, b));
}

export function toRadians(degrees: number): number {
  return (degrees * Math.PI) / 180;
}
