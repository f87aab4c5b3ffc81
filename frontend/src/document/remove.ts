/** Cascading deletion of elements. */

import { isZero } from "./numberParsing";
import { normalizeProbabilities } from "./numbers";
import { setPolicy } from "./policy";
import type { Action, Drawing, Id } from "./types";

/** Removes `ids`, the actions and incoming outcomes of removed states, and actions left empty. */
export function removeElements(drawing: Drawing, ids: ReadonlySet<Id>): Drawing {
  if (ids.size === 0) return drawing;
  const orphanedActionIds = new Set(
    drawing.actions.filter(({ state }) => ids.has(state)).map(({ id }) => id),
  );
  return removeEmptyActions({
    ...drawing,
    states: drawing.states.filter(({ id }) => !ids.has(id)),
    outcomes: drawing.outcomes.filter(
      ({ id, action, to }) =>
        !(ids.has(id) || ids.has(action) || ids.has(to) || orphanedActionIds.has(action)),
    ),
    notes: drawing.notes.filter(({ id }) => !ids.has(id)),
  });
}

/**
 * Removes actions that have no outcomes. If one had a nonzero policy weight, its state's remaining
 * weights are normalized; if none remain, that state's policy becomes uniform.
 */
export function removeEmptyActions(drawing: Drawing): Drawing {
  const usedActionIds = new Set(drawing.outcomes.map(({ action }) => action));
  const actions = drawing.actions.filter(({ id }) => usedActionIds.has(id));
  const removedWeightedActions = drawing.actions.filter(
    (action) => !usedActionIds.has(action.id) && hasNonzeroWeight(action),
  );
  return removedWeightedActions.reduce<Drawing>(
    (edited, { state }) => {
      const weightedActions = actions.filter(
        (action) => action.state === state && hasNonzeroWeight(action),
      );
      const weights = normalizeProbabilities(weightedActions.map(({ weight }) => weight)) ?? [];
      return setPolicy(
        edited,
        state,
        new Map(weightedActions.map(({ id }, i) => [id, weights[i] ?? ""])),
      );
    },
    { ...drawing, actions },
  );
}

function hasNonzeroWeight({ weight }: Action): boolean {
  return weight !== "" && !isZero(weight);
}
