/** Pure edits of a grid world's policy, for the policy brush. */

import { getActions } from "../drawing";
import { setDeterministicPolicy, setUniformPolicy } from "../policy";
import type { Drawing, Id, State } from "../types";
import { type Cell, DIRECTIONS, getCellKind, getStateName } from "./spec";

export function findStateAtCell({ grid, states }: Drawing, cell: Cell): State | undefined {
  const name = grid && getCellKind(grid, cell) && getStateName(grid, cell);
  return states.find((state) => state.name === name);
}

/** Sets each cell's action to the direction of the next cell. A single cell cycles its action. */
export function applyPolicyStroke(drawing: Drawing, strokeCells: readonly Cell[]): Drawing {
  const [first, second] = strokeCells;
  if (first && !second) return cycleAction(drawing, first);
  const actionByState = new Map<Id, Id>();
  strokeCells.forEach((cell, index) => {
    const [state, next] = [findStateAtCell(drawing, cell), strokeCells[index + 1]];
    if (!state || !next) return;
    const direction = DIRECTIONS.find(
      ({ x, y }) => x === next.column - cell.column && y === next.row - cell.row,
    );
    const action = getActions(drawing, state.id).find(({ name }) => name === direction?.action);
    if (action) actionByState.set(state.id, action.id);
  });
  return actionByState.size > 0
    ? setDeterministicPolicy(drawing, new Set(actionByState.values()))
    : drawing;
}

/** Cycles the policy at `cell` through each action in order, then the uniform policy. */
function cycleAction(drawing: Drawing, cell: Cell): Drawing {
  const state = findStateAtCell(drawing, cell);
  if (!state || state.terminal) return drawing;
  const actions = getActions(drawing, state.id);
  const next = actions[actions.findIndex(({ weight }) => weight === "1") + 1];
  return next
    ? setDeterministicPolicy(drawing, new Set([next.id]))
    : setUniformPolicy(drawing, new Set([state.id]));
}
