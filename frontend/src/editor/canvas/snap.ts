/** Snaps a point to the rows, columns and spacing of other points. */

import type { Point } from "@/document/types";

/** A polyline through the snapped point and the points aligned with it, in sorted order. */
export type Guide = readonly Point[];

type Axis = keyof Point;

export function snapPoint(point: Point, others: readonly Point[], tolerance: number) {
  const findNearest = (axis: Axis, coordinates: readonly number[]) =>
    coordinates
      .filter((coordinate) => Math.abs(coordinate - point[axis]) <= tolerance)
      .sort((a, b) => Math.abs(a - point[axis]) - Math.abs(b - point[axis]))[0];
  const findAligned = (axis: Axis) =>
    findNearest(
      axis,
      others.map((other) => other[axis]),
    );
  const findEvenlySpaced = (axis: Axis, crossAxis: Axis) => {
    const crossCoordinate = findAligned(crossAxis);
    const row = others
      .filter((other) => other[crossAxis] === crossCoordinate)
      .map((other) => other[axis]);
    return findNearest(axis, getEvenlySpacedCoordinates(row));
  };
  const position = {
    x: findAligned("x") ?? findEvenlySpaced("x", "y") ?? Math.round(point.x),
    y: findAligned("y") ?? findEvenlySpaced("y", "x") ?? Math.round(point.y),
  };
  const buildGuide = (axis: Axis): Guide =>
    [position, ...others.filter((other) => other[axis] === position[axis])].sort(
      (a, b) => a.x - b.x || a.y - b.y,
    );
  return {
    position,
    guides: [buildGuide("x"), buildGuide("y")].filter((points) => points.length > 1),
  };
}

/**
 * For each adjacent pair in `row`, returns its midpoint and the points one gap beyond each end.
 */
function getEvenlySpacedCoordinates(row: number[]): number[] {
  return row
    .sort((a, b) => a - b)
    .flatMap((coordinate, index) => {
      const next = row[index + 1];
      return next === undefined
        ? []
        : [2 * coordinate - next, (coordinate + next) / 2, 2 * next - coordinate];
    });
}
