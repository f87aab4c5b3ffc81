/** Cell geometry in canvas coordinates. The origin is the grid's top-left corner. */

import { type Cell, findMove, getGridSize, getWind, hasSlip } from "@/document/grid/spec";
import type { GridSpec, Point } from "@/document/types";
import { clamp } from "@/shared/clamp";
import type { Box } from "../geometry/box";
import type { Curve } from "../geometry/curve";
import { getAngle, getDistance, offsetByAngle } from "../geometry/point";

export const CELL_SIZE = 140;

export function getCellCenter({ row, column }: Cell): Point {
  return { x: (column - 0.5) * CELL_SIZE, y: (row - 0.5) * CELL_SIZE };
}

export function getCellBox({ row, column }: Cell): Box {
  return {
    x: (column - 1) * CELL_SIZE,
    y: (row - 1) * CELL_SIZE,
    width: CELL_SIZE,
    height: CELL_SIZE,
  };
}

/** The height of the strip below the cells that displays the wind. */
export const WIND_HEIGHT = 70;

/** Returns the strip below the cells and the wind that describes the moves. It may be empty. */
export function getMovesCaptionBox(spec: GridSpec): Box {
  const { width, height } = getCellsBox(spec);
  // Proportional to the grid, so that the caption has the same size on screen at any fitted zoom.
  const stripHeight =
    hasSlip(spec) || spec.moves === "king" ? Math.max(height / 13, width / 22) : 0;
  const y = height + (getWind(spec).length > 0 ? WIND_HEIGHT : 0);
  return { x: 0, y, width, height: Math.ceil(stripHeight) };
}

/** Returns the box of the cells, and of the wind and the caption below them. */
export function getGridBounds(spec: GridSpec): Box {
  const { y, width, height } = getMovesCaptionBox(spec);
  return { x: 0, y: 0, width, height: y + height };
}

/** Returns the position of an action's q-value in its cell, as a fraction of the cell's size. */
export function getQOffset(action: string, hasDiagonals: boolean): Point {
  const { x, y } = findMove(action) ?? { x: 0, y: hasDiagonals ? 0 : -0.5 };
  return hasDiagonals ? { x: 0.28 * x, y: 0.2 * y } : { x: 0.195 * x, y: 0.26 * y };
}

export function getCellsBox(spec: GridSpec): Box {
  const { rows, columns } = getGridSize(spec);
  return { x: 0, y: 0, width: columns * CELL_SIZE, height: rows * CELL_SIZE };
}

/** Returns the cell that contains the point. The result may be out of bounds. */
export function getCellAtPoint({ x, y }: Point): Cell {
  return { row: Math.floor(y / CELL_SIZE) + 1, column: Math.floor(x / CELL_SIZE) + 1 };
}

export function clampCell(spec: GridSpec, { row, column }: Cell): Cell {
  const { rows, columns } = getGridSize(spec);
  return { row: clamp(row, 1, rows), column: clamp(column, 1, columns) };
}

/** Returns a jump's arrow, curved to one side so that it does not overlap the cell values. */
export function computeJumpArrow(
  from: Cell,
  to: Cell,
): { line: Curve; tip: Point; barbs: Point[] } | null {
  const [start, end] = [getCellCenter(from), getCellCenter(to)];
  const length = getDistance(start, end);
  if (length === 0) return null;
  const angle = getAngle(start, end);
  const getOffsetPoint = (along: number, across: number) =>
    offsetByAngle(offsetByAngle(start, angle, along), angle - Math.PI / 2, across);
  const [startDistance, endDistance] = [22, length - 22];
  const line = {
    start: getOffsetPoint(startDistance, 30),
    startControl: getOffsetPoint(startDistance + 45, 75),
    endControl: getOffsetPoint(endDistance - 45, 75),
    end: getOffsetPoint(endDistance - 8, 38),
  };
  return {
    line,
    tip: getOffsetPoint(endDistance, 30),
    barbs: [getOffsetPoint(endDistance - 17, 37), getOffsetPoint(endDistance - 7, 47)],
  };
}
