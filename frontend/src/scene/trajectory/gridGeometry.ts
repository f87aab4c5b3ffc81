import {
  type Cell,
  findMove,
  getCellKind,
  getStateName,
  isStateKind,
  listCells,
} from "@/document/grid/spec";
import type { GridSpec, Point } from "@/document/types";
import { createBentCurve, formatPoint, toSvgPath } from "../geometry/curve";
import { addPoints, interpolatePoints } from "../geometry/point";
import { CELL_SIZE, getCellCenter } from "../grid/geometry";
import type { SampledTransition, TrajectoryGeometry } from "./trajectory";

/**
 * The token's offset from the cell's center, so that it covers neither the value nor the policy
 * arrows.
 */
const TOKEN_OFFSET: Point = { x: 0.3 * CELL_SIZE, y: 0.3 * CELL_SIZE };
/** The fraction of the distance to the next cell that a blocked move travels before it returns. */
const BLOCKED_MOVE_FRACTION = 0.2;

export function createGridGeometry(spec: GridSpec): TrajectoryGeometry {
  const stateCells = listCells(spec).filter((cell) => isStateKind(getCellKind(spec, cell)));
  const cellsByName = new Map(stateCells.map((cell) => [getStateName(spec, cell), cell]));

  const createLocator = (getPoint: (cell: Cell) => Point) => (name: string) => {
    const cell = cellsByName.get(name);
    return cell && getPoint(cell);
  };

  function buildPaths({ state, action, to }: SampledTransition) {
    const [from, end] = [cellsByName.get(state), cellsByName.get(to)];
    if (!from || !end) return undefined;
    const trailPath = `M${formatPoint(getTokenPoint(from))}${buildPathContinuation(spec, from, action, end)}`;
    return { trailPath, tokenPath: trailPath };
  }

  return {
    kind: "grid",
    getCenter: createLocator(getCellCenter),
    getTokenPosition: createLocator(getTokenPoint),
    buildPaths,
  };
}

function getTokenPoint(cell: Cell): Point {
  return addPoints(getCellCenter(cell), TOKEN_OFFSET);
}

/** Builds the path data for an adjacent move, a cliff reset, a blocked move or a jump. */
function buildPathContinuation(spec: GridSpec, from: Cell, action: string, to: Cell): string {
  const [start, end] = [getTokenPoint(from), getTokenPoint(to)];
  const cellDistance = Math.abs(to.row - from.row) + Math.abs(to.column - from.column);
  const { x, y } = findMove(action) ?? { x: 0, y: 0 };
  const intendedCell = { row: from.row + y, column: from.column + x };
  const entersCliff =
    getCellKind(spec, intendedCell) === "cliff" && getCellKind(spec, to) === "start";
  if (entersCliff)
    return `L${formatPoint(getTokenPoint(intendedCell))}${buildJumpPath(getTokenPoint(intendedCell), end)}`;
  if (cellDistance === 0)
    return `L${formatPoint(interpolatePoints(start, getTokenPoint(intendedCell), BLOCKED_MOVE_FRACTION))}L${formatPoint(end)}`;
  return cellDistance === 1 ? `L${formatPoint(end)}` : buildJumpPath(start, end);
}

function buildJumpPath(from: Point, to: Point): string {
  return toSvgPath(createBentCurve(from, to, -CELL_SIZE / 5)).replace("M", "L");
}
