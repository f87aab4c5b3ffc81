/** Edits of actions and their outcomes. */

import { groupBy } from "@/shared/groupBy";
import { createAction, findById, getActions, getById, getOutcomes, updateElement } from "./drawing";
import { isOne, parseRational } from "./numberParsing";
import { parseProbability } from "./numbers";
import { removeEmptyActions } from "./remove";
import type { Drawing, Id, NumberLiteral, Outcome } from "./types";

/** The solver accepts a sum this close to 1 from three or more rounded numbers: 0.33 + 0.33 + 0.33. */
const MAX_ROUNDING_ERROR = 0.01;
const SUM_TOLERANCE = 1e-9;

/** Adds `outcome` to the action `name` of state `from`, creating the action if necessary. */
export function addOutcome(
  drawing: Drawing,
  from: Id,
  name: string,
  outcome: Pick<Outcome, "id" | "to">,
): Drawing {
  const existing = findActionByName(drawing, from, name);
  const action = existing ?? createAction({ state: from, name });
  const reward = getInheritedReward(drawing, action.id);
  return {
    ...drawing,
    actions: existing ? drawing.actions : [...drawing.actions, action],
    outcomes: [...drawing.outcomes, { ...outcome, action: action.id, probability: "", reward }],
  };
}

export function findActionByName(drawing: Drawing, state: Id, name: string) {
  return getActions(drawing, state).find((action) => action.name === name);
}

/** Returns an error message if another action of the same state as action `id` has `name`. */
export function validateActionName(drawing: Drawing, id: Id, name: string): string | undefined {
  const action = getById(drawing.actions, id);
  if (name === action.name || !findActionByName(drawing, action.state, name)) return undefined;
  const duplicate = name ? `an action called “${name}”` : "transitions without an action";
  return `State ${getById(drawing.states, action.state).name} already has ${duplicate}.`;
}

/**
 * Returns the most frequent reward among the outcomes of `action`, or "" if `action` is unnamed.
 */
export function getInheritedReward(
  drawing: Drawing,
  action: Id,
  excludedOutcomeId?: Id,
): NumberLiteral {
  if (!findById(drawing.actions, action)?.name) return "";
  const otherOutcomes = getOutcomes(drawing, action).filter(({ id }) => id !== excludedOutcomeId);
  const groups = [...groupBy(otherOutcomes, ({ reward }) => reward)];
  return groups.toSorted(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? "";
}

/** Returns the reward of the outcomes of `action` if all are equal, otherwise undefined. */
export function getCommonReward(drawing: Drawing, action: Id): NumberLiteral | undefined {
  const rewards = getOutcomes(drawing, action).map(({ reward }) => reward);
  const normalizedRewards = new Set(
    rewards.map((reward) => reward.replace(/^\+/, "").replace("−", "-")),
  );
  return normalizedRewards.size === 1 ? rewards[0] : undefined;
}

/** Returns the sum of the probabilities of `outcomes`, ignoring omitted ones and expressions. */
export function sumProbabilities(outcomes: readonly Outcome[]): number {
  return outcomes.reduce((sum, { probability }) => sum + (parseProbability(probability) ?? 0), 0);
}

/**
 * Whether `action` lacks an outcome: its probabilities are all given and sum to less than 1, or its
 * only probability is an expression such as `p`.
 */
export function isUnfinished(drawing: Drawing, action: Id): boolean {
  const outcomes = getOutcomes(drawing, action);
  const isKnown = ({ probability }: Outcome) =>
    parseProbability(probability) !== undefined ||
    (outcomes.length === 1 && probability !== "" && !parseRational(probability));
  const tolerance = SUM_TOLERANCE + (outcomes.length > 2 ? MAX_ROUNDING_ERROR : 0);
  return outcomes.every(isKnown) && sumProbabilities(outcomes) < 1 - tolerance;
}

export function setActionReward(drawing: Drawing, action: Id, reward: NumberLiteral): Drawing {
  return getOutcomes(drawing, action).reduce(
    (edited, { id }) => updateElement(edited, "outcomes", id, { reward }),
    drawing,
  );
}

/** Clears any sibling probability of 1, which would leave probability 0 for `addedOutcomeId`. */
export function clearCertainProbabilities(drawing: Drawing, addedOutcomeId: Id): Drawing {
  const { action, probability } = getById(drawing.outcomes, addedOutcomeId);
  // Leave two explicit probabilities of 1 for the solver to report.
  if (isOne(probability)) return drawing;
  return getOutcomes(drawing, action)
    .filter((outcome) => isOne(outcome.probability))
    .reduce(
      (edited, { id }) => updateElement(edited, "outcomes", id, { probability: "" }),
      drawing,
    );
}

/** Moves outcome `id` to the action `name` of `state`, creating the action if necessary. */
export function reassignOutcome(drawing: Drawing, id: Id, state: Id, name: string): Drawing {
  const oldAction = getById(drawing.actions, getById(drawing.outcomes, id).action);
  const existing = findActionByName(drawing, state, name);
  if (existing === oldAction) return drawing;
  if (!existing && oldAction.state === state && getOutcomes(drawing, oldAction.id).length === 1) {
    return updateElement(drawing, "actions", oldAction.id, { name });
  }
  const action = existing ?? createAction({ state, name });
  const actions = existing ? drawing.actions : [...drawing.actions, action];
  return removeEmptyActions(
    updateElement({ ...drawing, actions }, "outcomes", id, { action: action.id, bend: undefined }),
  );
}

/** Sets the target state of outcome `id` to `to`. */
export function reconnectHead(drawing: Drawing, id: Id, to: Id): Drawing {
  if (getById(drawing.outcomes, id).to === to) return drawing;
  return updateElement(drawing, "outcomes", id, { to, bend: undefined, labelOffset: undefined });
}

/** Moves the outcome or action `id` to `source`, which is a state id or an action id. */
export function reconnectTail(drawing: Drawing, id: Id, source: Id): Drawing {
  const movedOutcomes = drawing.outcomes.filter(
    (outcome) => outcome.id === id || outcome.action === id,
  );
  const targetAction = findById(drawing.actions, source);
  const state = targetAction?.state ?? source;
  return movedOutcomes.reduce((edited, outcome) => {
    const { name } = targetAction ?? getById(drawing.actions, outcome.action);
    const reassigned = reassignOutcome(edited, outcome.id, state, name);
    if (reassigned === edited || !findActionByName(drawing, state, name)) return reassigned;
    const probability = isOne(outcome.probability) ? "" : outcome.probability;
    return clearCertainProbabilities(
      updateElement(reassigned, "outcomes", outcome.id, { probability }),
      outcome.id,
    );
  }, drawing);
}
