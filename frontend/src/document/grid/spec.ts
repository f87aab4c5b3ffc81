/** Accessors for a grid specification. The solver defines the dynamics of its cells. */

import type { GridSpec, NumberLiteral } from "../types";

export const CELL_SYMBOLS = {
  floor: ".",
  wall: "#",
  start: "S",
  goal: "G",
  pit: "P",
  penalty: "X",
  target: "T",
  cliff: "C",
} as const;

export type CellKind = keyof typeof CELL_SYMBOLS;
export type RewardKey = keyof NonNullable<GridSpec["rewards"]>;

/** One-based coordinates, from the top left. */
export interface Cell {
  readonly row: number;
  readonly column: number;
}

/**
 * The movement actions, in the order of a state's actions, with column (x) and row (y) offsets.
 */
export const DIRECTIONS = [
  { action: "up", x: 0, y: -1 },
  { action: "right", x: 1, y: 0 },
  { action: "down", x: 0, y: 1 },
  { action: "left", x: -1, y: 0 },
] as const;

const DIAGONALS = [
  { action: "up-right", x: 1, y: -1 },
  { action: "down-right", x: 1, y: 1 },
  { action: "down-left", x: -1, y: 1 },
  { action: "up-left", x: -1, y: -1 },
] as const;

/** Returns the offsets of the movement named `action`, including king's moves. */
export function findMove(action: string | undefined): { x: number; y: number } | undefined {
  return [...DIRECTIONS, ...DIAGONALS].find((move) => move.action === action);
}

/** Returns the unit vector of the movement named `action`. */
export function findHeading(action: string): { x: number; y: number } | undefined {
  const move = findMove(action);
  const length = move ? Math.hypot(move.x, move.y) : 1;
  return move && { x: move.x / length, y: move.y / length };
}

/** Whether the slip is anything but the number 0. An expression counts at any value. */
export function hasSlip({ slip }: GridSpec): boolean {
  return Number(slip ?? 0) !== 0;
}

/** Returns each column's wind strength, or an empty list for a grid without wind. */
export function getWind({ wind }: GridSpec): readonly number[] {
  return wind?.some((strength) => strength !== 0) ? wind : [];
}

/** The solver's defaults for rewards that the specification omits. */
export const DEFAULT_REWARDS = { step: 0, goal: 1, pit: -1, penalty: -1, target: 1, cliff: -100 };

const KIND_BY_SYMBOL = new Map(
  Object.entries(CELL_SYMBOLS).map(([kind, symbol]) => [`${symbol}`, kind as CellKind]),
);

export function getGridSize({ map }: GridSpec): { rows: number; columns: number } {
  return { rows: map.length, columns: map[0]?.length ?? 0 };
}

export function listCells(spec: GridSpec): Cell[] {
  const { rows, columns } = getGridSize(spec);
  return Array.from({ length: rows * columns }, (_, index) => ({
    row: Math.floor(index / columns) + 1,
    column: (index % columns) + 1,
  }));
}

/** Returns undefined for an out-of-bounds cell. */
export function getCellKind({ map }: GridSpec, { row, column }: Cell): CellKind | undefined {
  return KIND_BY_SYMBOL.get(map[row - 1]?.[column - 1] ?? "");
}

export function hasCellKind({ map }: GridSpec, kind: CellKind): boolean {
  return map.some((row) => row.includes(CELL_SYMBOLS[kind]));
}

export function isStateKind(kind: CellKind | undefined): boolean {
  return kind !== undefined && kind !== "wall" && kind !== "cliff";
}

export function hasActions(kind: CellKind | undefined): boolean {
  return isStateKind(kind) && kind !== "goal" && kind !== "pit";
}

/** Returns the key of a cell in `jumps` and `cell_rewards`, such as "r2c3". */
export function formatAddress({ row, column }: Cell): string {
  return `r${row}c${column}`;
}

export function parseAddress(address: string): Cell {
  const [row = 0, column = 0] = address.slice(1).split("c").map(Number);
  return { row, column };
}

/** Returns the name of the state at `cell` under the naming scheme `spec.names`. */
export function getStateName(spec: GridSpec, cell: Cell): string {
  const { rows, columns } = getGridSize(spec);
  if (spec.names === "x_y") return `(${cell.column},${rows + 1 - cell.row})`;
  if (spec.names === "index") return String((cell.row - 1) * columns + cell.column - 1);
  return formatAddress(cell);
}

export function getGridReward(spec: GridSpec, key: keyof typeof DEFAULT_REWARDS): NumberLiteral {
  return String(spec.rewards?.[key] ?? DEFAULT_REWARDS[key]);
}

/** Returns the reward for cells of `kind` without a `cell_rewards` entry, if the kind has one. */
export function getKindReward(spec: GridSpec, kind: CellKind): NumberLiteral | undefined {
  return kind === "floor" || kind === "start" || kind === "wall"
    ? undefined
    : getGridReward(spec, kind);
}
