/** Pure edits of a grid specification. Each removes the jumps and cell rewards it invalidates. */

import { pluralize } from "@/shared/pluralize";
import type { GridSpec, NumberLiteral } from "../types";
import {
  CELL_SYMBOLS,
  type Cell,
  type CellKind,
  formatAddress,
  getCellKind,
  hasActions,
  isStateKind,
  listCells,
  parseAddress,
  type RewardKey,
} from "./spec";

const NEW_JUMP_REWARD = "10";

/** Sets `cells` to `kind`. "start" moves the single start cell; "floor" also removes jumps. */
export function paintCells(spec: GridSpec, cells: readonly Cell[], kind: CellKind): GridSpec {
  const movesStart = kind === "start";
  const paintedAddresses = new Set((movesStart ? cells.slice(-1) : cells).map(formatAddress));
  const map = spec.map.map((symbols, row) =>
    Array.from(symbols, (symbol, column) => {
      if (paintedAddresses.has(formatAddress({ row: row + 1, column: column + 1 })))
        return CELL_SYMBOLS[kind];
      return movesStart && symbol === CELL_SYMBOLS.start ? CELL_SYMBOLS.floor : symbol;
    }).join(""),
  );
  const isErased = (address: string) => kind === "floor" && paintedAddresses.has(address);
  const isKindChanged = (address: string) =>
    paintedAddresses.has(address) && getCellKind(spec, parseAddress(address)) !== kind;
  return removeInvalidEntries({
    ...spec,
    map,
    cell_rewards: filterRecord(
      spec.cell_rewards,
      (address) => !isErased(address) && !isKindChanged(address),
    ),
    jumps: filterRecord(spec.jumps, (from, { to }) => !isErased(from) && !isErased(to)),
  });
}

/** Adds or removes rows at the bottom and columns on the right. */
export function resizeGrid(spec: GridSpec, rowCount: number, columnCount: number): GridSpec {
  const map = Array.from({ length: rowCount }, (_, row) =>
    (spec.map[row] ?? "").slice(0, columnCount).padEnd(columnCount, CELL_SYMBOLS.floor),
  );
  const wind =
    spec.wind && Array.from({ length: columnCount }, (_, column) => spec.wind?.[column] ?? 0);
  return removeInvalidEntries({ ...spec, map, ...(wind && { wind }) });
}

/** Lists what `resizeGrid` removed from `spec`, other than floor: ["1 start cell", "2 goal cells"]. */
export function listRemovedContents(spec: GridSpec, resized: GridSpec): string[] {
  const removedKinds = listCells(spec)
    .filter((cell) => getCellKind(resized, cell) !== getCellKind(spec, cell))
    .map((cell) => getCellKind(spec, cell));
  const countRemovedKeys = (key: "jumps" | "cell_rewards") =>
    Object.keys(spec[key] ?? {}).length - Object.keys(resized[key] ?? {}).length;
  const counts = [
    ...Object.keys(CELL_SYMBOLS)
      .filter((kind) => kind !== "floor")
      .map(
        (kind) => [`${kind} cell`, removedKinds.filter((each) => each === kind).length] as const,
      ),
    ["jump", countRemovedKeys("jumps")] as const,
    ["cell reward", countRemovedKeys("cell_rewards")] as const,
  ];
  return counts.filter(([, count]) => count > 0).map(([noun, count]) => pluralize(count, noun));
}

export function canJump(spec: GridSpec, from: Cell, to: Cell): boolean {
  return hasActions(getCellKind(spec, from)) && isStateKind(getCellKind(spec, to));
}

export function setJump(
  spec: GridSpec,
  from: Cell,
  to: Cell,
  rewardText?: NumberLiteral,
): GridSpec {
  if (!canJump(spec, from, to)) return spec;
  const reward = rewardText ?? spec.jumps?.[formatAddress(from)]?.reward ?? NEW_JUMP_REWARD;
  const jumps = { ...spec.jumps, [formatAddress(from)]: { to: formatAddress(to), reward } };
  return { ...spec, jumps };
}

export function removeJump(spec: GridSpec, from: Cell): GridSpec {
  return { ...spec, jumps: filterRecord(spec.jumps, (address) => address !== formatAddress(from)) };
}

/** Sets the reward for `key`. An empty `reward` removes the entry. */
export function setReward(spec: GridSpec, key: RewardKey, reward: NumberLiteral): GridSpec {
  return { ...spec, rewards: setRewardEntry(spec.rewards, key, reward) };
}

/** Overrides the reward of `cell`. An empty `reward` restores the default for the cell's kind. */
export function setCellReward(spec: GridSpec, cell: Cell, reward: NumberLiteral): GridSpec {
  return removeInvalidEntries({
    ...spec,
    cell_rewards: setRewardEntry(spec.cell_rewards, formatAddress(cell), reward),
  });
}

function removeInvalidEntries(spec: GridSpec): GridSpec {
  const canHaveReward = (address: string) =>
    (getCellKind(spec, parseAddress(address)) ?? "wall") !== "wall";
  return {
    ...spec,
    cell_rewards: filterRecord(spec.cell_rewards, canHaveReward),
    jumps: filterRecord(spec.jumps, (from, { to }) =>
      canJump(spec, parseAddress(from), parseAddress(to)),
    ),
  };
}

function setRewardEntry(
  rewards: Record<string, number | string> | undefined,
  key: string,
  rewardText: NumberLiteral,
) {
  return filterRecord({ ...rewards, [key]: rewardText }, (_, reward) => reward !== "");
}

function filterRecord<T>(
  record: Record<string, T> | undefined,
  predicate: (key: string, value: T) => boolean,
): Record<string, T> | undefined {
  const entries = Object.entries(record ?? {}).filter(([key, value]) => predicate(key, value));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
