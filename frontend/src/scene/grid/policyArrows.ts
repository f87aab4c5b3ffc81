/** SVG paths of a cell's policy arrows, relative to the cell's center. */

import { findHeading } from "@/document/grid/spec";
import type { TileAction } from "./tiles";

type HalfOutline = readonly (readonly [along: number, across: number])[];

/** The cells of a grid share a few patterns of arrows, whose coordinates are slow to format. */
const cachedPaths = new Map<string, string>();
const MAX_CACHED_PATHS = 1000;

/** Returns full arrows if `isCenterEmpty`, otherwise arrowheads at the cell's edges. */
export function buildPolicyArrowsPath(
  actions: readonly TileAction[],
  isCenterEmpty: boolean,
): string {
  const visibleActions = actions.filter(({ weight }) => weight > 0);
  const key = `${isCenterEmpty} ${visibleActions.map(({ action, weight }) => action + weight)}`;
  if (cachedPaths.size > MAX_CACHED_PATHS) cachedPaths.clear();
  const path = cachedPaths.get(key) ?? buildPath(visibleActions, isCenterEmpty);
  cachedPaths.set(key, path);
  return path;
}

function buildPath(visibleActions: readonly TileAction[], isCenterEmpty: boolean): string {
  return visibleActions
    .map(({ action, weight }) => {
      const direction = findHeading(action);
      const size = 0.3 + 0.7 * weight;
      if (!direction)
        return isCenterEmpty
          ? buildRingPath(0, 26 * size, 9 * size)
          : buildRingPath(-33, 9 * size, 3.5);
      const halfOutline = isCenterEmpty
        ? buildArrowOutline(size, visibleActions.length === 1)
        : buildArrowheadOutline(size);
      const outline = [
        ...halfOutline,
        ...halfOutline.toReversed().map(([along, across]) => [along, -across] as const),
      ];
      const { x, y } = direction;
      const points = outline.map(([along, across]) => [
        along * x - across * y,
        along * y + across * x,
      ]);
      return `M${points.map((point) => point.map((coordinate) => coordinate.toFixed(1)).join(",")).join(" ")}Z`;
    })
    .join("");
}

function buildArrowheadOutline(size: number): HalfOutline {
  return [
    [65 - 15 * size, 12 * size],
    [65, 0],
  ];
}

function buildArrowOutline(size: number, isOnlyArrow: boolean): HalfOutline {
  const [tail, tip, barb] = isOnlyArrow ? [-38, 42, 32] : [0, 34 + 20 * size, 10 + 16 * size];
  return [
    [tail, 2 + 3 * size],
    [tip - barb, 2 + 3 * size],
    [tip - barb, 0.65 * barb],
    [tip, 0],
  ];
}

/** Returns the ring that represents the "stay" action. */
function buildRingPath(y: number, radius: number, width: number): string {
  const buildCirclePath = (r: number, sweep: number) =>
    `M${-r},${y}a${r},${r} 0 1 ${sweep} ${2 * r},0a${r},${r} 0 1 ${sweep} ${-2 * r},0Z`;
  return buildCirclePath(radius, 0) + buildCirclePath(Math.max(radius - width, 0), 1);
}
