/** Converts the solver's results, which are keyed by name, to maps keyed by element id. */

import { isMarkovChain } from "@/document/markovChain";
import type { Drawing, Id } from "@/document/types";
import { type Quantity, toQuantity } from "@/shared/numbers";
import type { ValueSource } from "../view/view";
import { redactResults, type Visibility } from "../visibility";
import type { OverlayNumbers } from "./overlay";
import type { Solved } from "./solver";

export interface ElementResults {
  /** By state. */
  readonly values: ReadonlyMap<Id, Quantity>;
  /** By action. */
  readonly q: ReadonlyMap<Id, Quantity>;
  /** By action: π(a|s). */
  readonly policy: ReadonlyMap<Id, Quantity>;
  /** By outcome. */
  readonly probabilities: ReadonlyMap<Id, Quantity>;
  /** The best actions, ties included; empty for the policy's values. */
  readonly best: ReadonlySet<Id>;
  readonly highlightedState?: Id;
  /** The states whose results have been removed. */
  readonly hidden?: ReadonlySet<Id>;
  /** The actions that may or may not be best. */
  readonly hiddenActions?: ReadonlySet<Id>;
}

/** Reads own keys only, since a state may be named "constructor". */
export function getOwn<T>(
  record: Record<string, T> | null | undefined,
  key: string,
): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export function indexSolution(solved: Solved, valueSource: ValueSource): ElementResults {
  const { drawing } = solved.request;
  const { solution } = solved;
  const { optimal, weights } = solution;
  const sourceResult = solution[valueSource];
  const names = new Map(drawing.states.map(({ id, name }) => [id, name]));
  const values = new Map<Id, Quantity>();
  const q = new Map<Id, Quantity>();
  const policy = new Map<Id, Quantity>();
  const best = new Set<Id>();
  const probabilities = indexProbabilities(solved);
  // A Markov chain's values are all 0, and an overlay displays its distribution instead.
  if (isMarkovChain(drawing)) return { values, q, policy, probabilities, best };

  for (const { id, name } of drawing.states) {
    const value = getOwn(sourceResult.values, name);
    if (value !== undefined) values.set(id, toQuantity(value, getOwn(sourceResult.exact, name)));
  }
  for (const { id, name, state: stateId } of drawing.actions) {
    const state = names.get(stateId) ?? "";
    const value = getOwn(getOwn(sourceResult.q, state), name);
    if (value !== undefined)
      q.set(id, toQuantity(value, getOwn(getOwn(sourceResult.exact_q, state), name)));
    if (valueSource === "optimal") {
      policy.set(id, toQuantity(Number(getOwn(optimal.choice, state) === name)));
      if (getOwn(optimal.actions, state)?.includes(name)) best.add(id);
    } else {
      policy.set(id, getOwn(getOwn(weights?.policy, state), name) ?? toQuantity(0));
    }
  }
  return { values, q, policy, probabilities, best };
}

/** Indexes the numbers of `overlay`, which replace those of the solution. */
function indexOverlay(overlay: OverlayNumbers): ElementResults {
  const { states, actions } = overlay.solved.request.drawing;
  const names = new Map(states.map(({ id, name }) => [id, name]));
  const values = new Map<Id, Quantity>();
  const q = new Map<Id, Quantity>();
  const policy = new Map<Id, Quantity>();
  const best = new Set<Id>();

  for (const { id, name } of states) {
    const value = getOwn(overlay.values, name);
    if (value !== undefined) values.set(id, toQuantity(value));
  }
  for (const { id, name, state: stateId } of actions) {
    const state = names.get(stateId) ?? "";
    const value = getOwn(getOwn(overlay.q, state), name);
    if (value !== undefined) q.set(id, toQuantity(value));
    const highlighted = getOwn(overlay.actions, state);
    if (highlighted?.includes(name)) best.add(id);
    const uniformProbability = highlighted && (best.has(id) ? 1 / highlighted.length : 0);
    const probability = getOwn(getOwn(overlay.policy, state), name) ?? uniformProbability;
    if (probability !== undefined) policy.set(id, toQuantity(probability));
  }
  const highlighted = states.find(({ name }) => name === overlay.state)?.id;
  return {
    values,
    q,
    policy,
    probabilities: indexProbabilities(overlay.solved),
    best,
    highlightedState: highlighted,
  };
}

/** Indexes those results of the solution that `visibility` does not hide. */
export function getVisibleResults(
  solved: Solved,
  valueSource: ValueSource,
  visibility: Visibility,
) {
  const results = indexSolution(solved, valueSource);
  return redactResults(results, solved.request.drawing, visibility, valueSource === "policy");
}

/** Indexes those numbers of `overlay` that `visibility` does not hide. */
export function getVisibleOverlayResults(overlay: OverlayNumbers, visibility: Visibility) {
  return redactResults(indexOverlay(overlay), overlay.solved.request.drawing, visibility, false);
}

function indexProbabilities({ request, solution }: Solved): Map<Id, Quantity> {
  const probabilities = new Map<Id, Quantity>();
  request.drawing.outcomes.forEach(({ id }, index) => {
    const probability = solution.weights?.transitions[index];
    if (probability) probabilities.set(id, probability);
  });
  return probabilities;
}

/** Whether any state has more than one action. Without a choice, all policies are the same. */
export function hasChoices({ states, actions, summary }: Drawing): boolean {
  if (summary) return summary.pairCount > states.filter(({ terminal }) => !terminal).length;
  return new Set(actions.map(({ state }) => state)).size < actions.length;
}
