/** The linear system as sparse rows, each linked to the arrows that contribute to it. */

import type { Matrices } from "@/api/types";
import type { Drawing, Id, Outcome, State } from "@/document/types";
import { type ElementResults, indexSolution } from "@/session/results/elementResults";
import type { Solved } from "@/session/results/solver";
import type { ValueSource } from "@/session/view/view";
import { type Quantity, toQuantity } from "@/shared/numbers";
import type { MatrixId } from "./viewState";

export interface MatrixEntry extends Record<MatrixId, Quantity> {
  readonly column: number;
  readonly to: State;
}

export interface SystemRow {
  readonly index: number;
  readonly state: State;
  /** The diagonal entry and the non-zero entries of P^π. */
  readonly entries: readonly MatrixEntry[];
  readonly reward: Quantity;
  readonly value: Quantity;
  /** The outcomes with positive probability under the policy. Empty for a terminal state. */
  readonly arrows: readonly Outcome[];
}

export interface System {
  readonly solved: Solved;
  readonly valueSource: ValueSource;
  readonly rows: readonly SystemRow[];
}

const ZERO = toQuantity(0, "0");

export function buildSystem(solved: Solved, valueSource: ValueSource, matrices: Matrices): System {
  const { drawing } = solved.request;
  const { sparse, R_pi, exact } = matrices;
  const results = indexSolution(solved, valueSource);
  const arrows = groupPolicyArrowsByState(drawing, results);
  const entries = drawing.states.map((): MatrixEntry[] => []);
  sparse?.columns.forEach((column, entryIndex) => {
    const to = drawing.states[column];
    const transitions = toQuantity(sparse.P_pi[entryIndex] ?? 0, sparse.exact_P_pi?.[entryIndex]);
    const system = toQuantity(sparse.system[entryIndex] ?? 0, sparse.exact_system?.[entryIndex]);
    if (to) entries[sparse.rows[entryIndex] ?? 0]?.push({ column, to, transitions, system });
  });
  const rows = drawing.states.map((state, index) => ({
    index,
    state,
    entries: entries[index] ?? [],
    reward: toQuantity(R_pi[index] ?? 0, exact?.R_pi[index]),
    value: results.values.get(state.id) ?? toQuantity("undefined"),
    arrows: arrows.get(state.id) ?? [],
  }));
  return { solved, valueSource, rows };
}

function groupPolicyArrowsByState({ states, actions, outcomes }: Drawing, results: ElementResults) {
  const stateByAction = new Map(actions.map(({ id, state }) => [id, state]));
  const arrows = new Map(states.map(({ id }): [Id | undefined, Outcome[]] => [id, []]));
  for (const outcome of outcomes) {
    const actionProbability = results.policy.get(outcome.action)?.value;
    const outcomeProbability = results.probabilities.get(outcome.id)?.value;
    if (actionProbability && outcomeProbability)
      arrows.get(stateByAction.get(outcome.action))?.push(outcome);
  }
  return arrows;
}

export function getNonZeroEntries({ entries }: SystemRow, matrix: MatrixId): MatrixEntry[] {
  return entries.filter((entry) => entry[matrix].value !== 0);
}

export function getMatrixValue({ entries }: SystemRow, column: number, matrix: MatrixId): Quantity {
  return entries.find((entry) => entry.column === column)?.[matrix] ?? ZERO;
}

/**
 * Returns the ids of the drawing's elements behind the entry in column `to`, or behind the whole
 * row.
 */
export function getElementIds({ state, arrows }: SystemRow, to?: Id): Id[] {
  const matchingArrows = arrows.filter((arrow) => !to || arrow.to === to);
  return [
    ...new Set([
      state.id,
      to ?? state.id,
      ...matchingArrows.flatMap(({ id, action }) => [id, action]),
    ]),
  ];
}

/**
 * Returns the target states of the entries in this row that element `hoveredId` contributes to.
 */
export function getHoveredTargets({ state, arrows }: SystemRow, hoveredId: Id | undefined): Id[] {
  const hoveredArrows = arrows.filter(({ id, action }) =>
    [state.id, action, id].some((x) => x === hoveredId),
  );
  return hoveredArrows.map(({ to }) => to);
}
