/**
 * Computes the text, color and arrows of each grid cell. Pure, like the graph's scene builder.
 */

import { EMPTY_DRAWING } from "@/document/drawing";
import {
  CELL_SYMBOLS,
  type Cell,
  type CellKind,
  formatAddress,
  getCellKind,
  getGridReward,
  getKindReward,
  getStateName,
  isStateKind,
  listCells,
} from "@/document/grid/spec";
import type { Action, Drawing, GridSpec, Id, State } from "@/document/types";
import { capitalize } from "@/shared/capitalize";
import { groupBy } from "@/shared/groupBy";
import type { ElementAnnotations, Layers } from "../annotations";
import { describeState } from "../descriptions";
import { formatSignedReward } from "../labelText";
import { createTintScale } from "../tint";

/** One action of a cell. */
export interface TileAction {
  readonly action: string;
  /** The arrow's size, from 0 (hidden) to 1: the policy probability, or 1 for a greedy action. */
  readonly weight: number;
  readonly best: boolean;
  readonly q: string;
}

/** The display data of a cell. Hidden text fields are "". */
export interface Tile extends Cell {
  readonly kind: CellKind;
  readonly state: Id | undefined;
  readonly description: string;
  readonly name: string;
  /** The cell's kind and jump labels. */
  readonly caption: string;
  /** `caption` with the map symbol instead of the kind's name. */
  readonly shortCaption: string;
  readonly reward: string;
  readonly value: string;
  readonly tint: number;
  readonly actions: readonly TileAction[];
  readonly hasProblem: boolean;
  readonly highlighted: boolean;
}

/** Whether the cell has king's moves. Four moves and "stay" make at most five actions. */
export function hasDiagonals({ actions }: Tile): boolean {
  return actions.length > 5;
}

/** `spec` may include pending changes. A cell that differs from `drawing.grid` has no values. */
export function buildTiles(
  spec: GridSpec,
  drawing: Drawing,
  annotations: ElementAnnotations,
  layers: Layers,
): Tile[] {
  return listCells(spec).map(createTileBuilder(spec, drawing, annotations, layers));
}

/** Returns `tiles`, with the object from `previousTiles` for each equal tile, to skip its render. */
export function reuseEqualTiles(previousTiles: readonly Tile[], tiles: readonly Tile[]): Tile[] {
  return tiles.map((tile, index) => {
    const previous = previousTiles[index];
    return previous && areTilesEqual(previous, tile) ? previous : tile;
  });
}

function areTilesEqual(a: Tile, b: Tile): boolean {
  return (
    hasEqualPrimitives(a, b) &&
    a.actions.length === b.actions.length &&
    a.actions.every((action, index) => hasEqualPrimitives(action, b.actions[index]))
  );
}

function hasEqualPrimitives<T extends object>(a: T, b: T | undefined): boolean {
  for (const key in a) if (typeof a[key] !== "object" && a[key] !== b?.[key]) return false;
  return true;
}

/** Previews a stroke by rebuilding only the tiles whose kind differs in `spec`. */
export function rebuildChangedTiles(
  tiles: readonly Tile[],
  spec: GridSpec,
  annotations: ElementAnnotations,
  layers: Layers,
): Tile[] {
  const buildTile = createTileBuilder(spec, EMPTY_DRAWING, annotations, layers);
  return tiles.map((tile) => (getCellKind(spec, tile) === tile.kind ? tile : buildTile(tile)));
}

function createTileBuilder(
  spec: GridSpec,
  drawing: Drawing,
  annotations: ElementAnnotations,
  layers: Layers,
) {
  const committedSpec = drawing.grid ?? spec;
  const stateByName = new Map(drawing.states.map((state) => [state.name, state]));
  const actionsByState = groupBy(drawing.actions, (action) => action.state);
  const labelsByAddress = buildJumpLabels(spec);
  const getTint = createTintScale(annotations);
  return (cell: Cell): Tile => {
    const kind = getCellKind(spec, cell) ?? "wall";
    const isUnchanged = isStateKind(kind) && getCellKind(committedSpec, cell) === kind;
    const state = isUnchanged ? stateByName.get(getStateName(committedSpec, cell)) : undefined;
    const stateActions = (state && actionsByState.get(state.id)) ?? [];
    const value = state && layers.values ? annotations.values.get(state.id) : undefined;
    const labels = (spec.jumps && labelsByAddress.get(formatAddress(cell))) ?? [];
    const formatCaption = (text: string) =>
      (kind === "floor" || kind === "wall" ? labels : [text, ...labels]).join(" ");
    const tile = {
      row: cell.row,
      column: cell.column,
      kind,
      state: state?.id,
      name: isStateKind(kind) ? getStateName(spec, cell) : "",
      caption: formatCaption(capitalize(kind)),
      shortCaption: formatCaption(CELL_SYMBOLS[kind]),
      reward: layers.rewards
        ? formatSignedReward(getDisplayedReward(spec, cell, kind), annotations.formulas)
        : "",
      value: value?.text ?? "",
      tint: getTint(value),
      actions: stateActions.map((action) => buildTileAction(action, annotations, layers)),
      hasProblem: [state, ...stateActions].some(
        (element) => element && annotations.problems.has(element.id),
      ),
      highlighted: state !== undefined && annotations.highlightedState === state.id,
      description: "",
    };
    tile.description = describeTile(spec, tile, state, annotations);
    return tile;
  };
}

function buildTileAction(
  { id, name }: Action,
  annotations: ElementAnnotations,
  layers: Layers,
): TileAction {
  const best = annotations.best.has(id);
  const weight = best ? 1 : (annotations.policy.get(id)?.value ?? 0);
  return {
    action: name,
    weight: layers.policy ? weight : 0,
    best,
    q: (layers.q && annotations.q.get(id)?.text) || "",
  };
}

function getDisplayedReward(spec: GridSpec, cell: Cell, kind: CellKind): string {
  const jump = spec.jumps?.[formatAddress(cell)];
  if (jump) return String(jump.reward ?? getGridReward(spec, "step"));
  return String(spec.cell_rewards?.[formatAddress(cell)] ?? getKindReward(spec, kind) ?? "");
}

/** Labels jump sources A, B, ... and their targets A′, B′, ..., by cell address. */
function buildJumpLabels({ jumps = {} }: GridSpec): Map<string, string[]> {
  const labelsByAddress = new Map<string, string[]>();
  const addLabel = (address: string, label: string) =>
    labelsByAddress.set(address, [...(labelsByAddress.get(address) ?? []), label]);
  Object.entries(jumps).forEach(([from, { to }], index) => {
    const label = String.fromCharCode(65 + (index % 26)) + (Math.floor(index / 26) || "");
    addLabel(from, label);
    addLabel(to, `${label}′`);
  });
  return labelsByAddress;
}

function describeTile(
  spec: GridSpec,
  tile: Omit<Tile, "description">,
  state: State | undefined,
  annotations: ElementAnnotations,
): string {
  const { kind, name, actions } = tile;
  if (!isStateKind(kind)) return `${capitalize(kind)} at row ${tile.row}, column ${tile.column}`;
  const visibleActions = actions.filter(({ weight }) => weight > 0);
  const parts = [
    name,
    kind !== "floor" && kind !== "start" && kind,
    spec.jumps?.[formatAddress(tile)] && `jumps to ${spec.jumps[formatAddress(tile)]?.to}`,
    visibleActions.length > 0 &&
      `${visibleActions[0]?.best ? "best" : "policy"} ${visibleActions.map(({ action }) => action).join(" or ")}`,
  ];
  const summary = parts.filter(Boolean).join(", ");
  if (!state) return `State ${summary}`;
  const value = tile.value ? annotations.values.get(state.id) : undefined;
  return describeState({ ...state, name: summary }, value, annotations);
}
