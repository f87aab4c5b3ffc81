/** Subgraph extraction and insertion, for copy, paste and duplicate. */

import { setStateOrder } from "./order";
import { hasExpressions } from "./parameters";
import { removeElements } from "./remove";
import { findUnusedName } from "./states";
import type { Drawing, Id } from "./types";

/**
 * Returns the subgraph induced by the states and notes in `ids` and the endpoints of its arrows.
 */
export function extractSubgraph(drawing: Drawing, ids: ReadonlySet<Id>): Drawing {
  const sources = new Map(drawing.actions.map(({ id, state }) => [id, state]));
  const endpointIds = drawing.outcomes
    .filter(({ id, action }) => ids.has(id) || ids.has(action))
    .flatMap(({ action, to }) => [sources.get(action), to]);
  const includedIds = new Set([...ids, ...endpointIds]);
  const excludedElements = [...drawing.states, ...drawing.notes].filter(
    ({ id }) => !includedIds.has(id),
  );
  const subgraph = removeElements(drawing, new Set(excludedElements.map(({ id }) => id)));
  return {
    ...subgraph,
    title: "",
    description: "",
    algorithmSettings: undefined,
    unknownFields: undefined,
  };
}

/**
 * Adds `subgraph`, whose ids must be new to `drawing`. States with duplicate names are renamed.
 */
export function insertSubgraph(drawing: Drawing, subgraph: Drawing): Drawing {
  const existingNames = new Set(drawing.states.map(({ name }) => name));
  const usedNames = new Set([...existingNames, ...subgraph.states.map(({ name }) => name)]);
  const states = subgraph.states.map((state) => {
    if (!existingNames.has(state.name)) return state;
    const name = incrementName(state.name, usedNames);
    usedNames.add(name);
    return { ...state, name };
  });
  // The drawing keeps the order and the definitions of its own parameters.
  const parameters = { ...drawing.parameters, ...subgraph.parameters, ...drawing.parameters };
  return {
    ...setStateOrder(drawing, [...drawing.states, ...states]),
    ...(subgraph.parameters && hasExpressions({ ...subgraph, discount: "" }) && { parameters }),
    actions: [...drawing.actions, ...subgraph.actions],
    outcomes: [...drawing.outcomes, ...subgraph.outcomes],
    notes: [...drawing.notes, ...subgraph.notes],
  };
}

/** Increments the numeric suffix of `name` until it is unused: s_1 to s_2, Sleep to Sleep 2. */
function incrementName(name: string, usedNames: ReadonlySet<string>): string {
  const [, prefix = `${name} `, number = "1", suffix = ""] =
    /^(.*?)(\d{1,9})([})]?)$/s.exec(name) ?? [];
  return findUnusedName((count) => {
    const digits = String(Number(number) + count);
    const needsBraces = prefix.endsWith("_") && digits.length > 1;
    return `${prefix}${needsBraces ? `{${digits}}` : digits}${suffix}`;
  }, usedNames);
}
