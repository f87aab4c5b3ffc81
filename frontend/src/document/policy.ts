/** Edits of the policy π(a|s). */

import { groupBy } from "@/shared/groupBy";
import type { Drawing, Id, NumberLiteral } from "./types";

/** Weights by state name and action name, as in a document. */
export type NamedPolicy = Record<string, Record<string, number | string>>;

/** Returns undefined if the policy is uniform in every state. */
export function getNamedPolicy(drawing: Drawing): NamedPolicy | undefined {
  const weightedActions = groupBy(
    drawing.actions.filter((action) => action.weight),
    (action) => action.state,
  );
  const entries = drawing.states
    .filter((state) => state.orphanedWeights || weightedActions.has(state.id))
    .map(({ id, name, orphanedWeights = [] }) => {
      const actionWeights = (weightedActions.get(id) ?? []).map(
        (action) => [action.name, action.weight] as const,
      );
      return [name, Object.fromEntries([...orphanedWeights, ...actionWeights])] as const;
    });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/**
 * Replaces the policy of each state that `policy` names; an empty entry is uniform. The weights of
 * actions that the drawing does not hold, as in a large rule model, are stored on the state.
 */
export function setNamedPolicy(drawing: Drawing, policy: NamedPolicy): Drawing {
  const entries = new Map(Object.entries(policy));
  const actionsByState = groupBy(drawing.actions, ({ state }) => state);
  const weights = new Map<Id, NumberLiteral>();
  const states = drawing.states.map((state) => {
    const entry = entries.get(state.name);
    if (!entry) return state;
    const remaining = new Map(Object.entries(entry).map(([name, each]) => [name, String(each)]));
    for (const { id, name } of actionsByState.get(state.id) ?? []) {
      weights.set(id, remaining.get(name) ?? "");
      remaining.delete(name);
    }
    if (remaining.size === 0 && !state.orphanedWeights) return state;
    return { ...state, orphanedWeights: remaining.size > 0 ? remaining : undefined };
  });
  const actions = drawing.actions.map((action) => {
    const weight = weights.get(action.id) ?? action.weight;
    return weight === action.weight ? action : { ...action, weight };
  });
  return { ...drawing, states, actions };
}

/** Gives probability 1 to the action that `choices` names for each state name. */
export function setNamedChoices(drawing: Drawing, choices: Record<string, string>): Drawing {
  const entries = Object.entries(choices).map(([state, action]) => [state, { [action]: "1" }]);
  return setNamedPolicy(drawing, Object.fromEntries(entries));
}

/**
 * Replaces the policy of `state`. Actions absent from `weights` get 0; empty `weights` is uniform.
 */
export function setPolicy(
  drawing: Drawing,
  state: Id,
  weights: ReadonlyMap<Id, NumberLiteral>,
): Drawing {
  return {
    ...drawing,
    states: drawing.states.map((candidate) =>
      candidate.id === state && candidate.orphanedWeights
        ? { ...candidate, orphanedWeights: undefined }
        : candidate,
    ),
    actions: drawing.actions.map((action) =>
      action.state === state ? { ...action, weight: weights.get(action.id) ?? "" } : action,
    ),
  };
}

/** Gives each action in `actionIds` probability 1 in its state. */
export function setDeterministicPolicy(drawing: Drawing, actionIds: ReadonlySet<Id>): Drawing {
  const states = new Set(
    drawing.actions.filter(({ id }) => actionIds.has(id)).map((action) => action.state),
  );
  return resetPolicyWeights(drawing, states, actionIds);
}

/** Makes the policy uniform in `states` (by default, all states). */
export function setUniformPolicy(
  drawing: Drawing,
  states: ReadonlySet<Id> = new Set(drawing.states.map(({ id }) => id)),
): Drawing {
  return resetPolicyWeights(drawing, states, new Set());
}

function resetPolicyWeights(
  drawing: Drawing,
  states: ReadonlySet<Id>,
  selectedActionIds: ReadonlySet<Id>,
): Drawing {
  return {
    ...drawing,
    states: drawing.states.map((state) =>
      states.has(state.id) && state.orphanedWeights
        ? { ...state, orphanedWeights: undefined }
        : state,
    ),
    actions: drawing.actions.map((action) =>
      states.has(action.state)
        ? { ...action, weight: selectedActionIds.has(action.id) ? "1" : "" }
        : action,
    ),
  };
}
