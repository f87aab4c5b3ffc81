/** Edits of states. */

import { findById, getActions, updateElement } from "./drawing";
import { setStateOrder } from "./order";
import type { Drawing, Id, NumberLiteral, Point, State } from "./types";

export function addState(drawing: Drawing, state: State): Drawing {
  return setStateOrder(drawing, [...drawing.states, state]);
}

/** Returns the first unused name among s1, s2, ... */
export function generateStateName(drawing: Drawing): string {
  const usedNames = new Set(drawing.states.map(({ name }) => name));
  return findUnusedName((count) => `s${count}`, usedNames);
}

/** Returns the first name among a1, a2, ... that no action of `state` uses. */
export function generateActionName(drawing: Drawing, state: Id): string {
  const usedNames = new Set(getActions(drawing, state).map(({ name }) => name));
  return findUnusedName((count) => `a${count}`, usedNames);
}

export function findUnusedName(
  formatName: (count: number) => string,
  usedNames: ReadonlySet<string>,
): string {
  let count = 1;
  while (usedNames.has(formatName(count))) count += 1;
  return formatName(count);
}

/** Returns an error message if `name` is empty or used by a state other than `id`. */
export function validateStateName(drawing: Drawing, id: Id, name: string): string | undefined {
  if (name === findById(drawing.states, id)?.name) return undefined;
  if (name === "") return "A state needs a name.";
  const isDuplicate = drawing.states.some((state) => state.name === name);
  return isDuplicate ? `There is already a state called “${name}”.` : undefined;
}

/** Returns the start probability as entered, or "" if `state` has none. */
export function getStartProbability({ start }: Pick<State, "start">): NumberLiteral {
  return typeof start === "string" ? start : "";
}

/** Sets `fields` on state `id`. An undeclared state becomes declared. */
export function editState(
  drawing: Drawing,
  id: Id,
  fields: Partial<Pick<State, "name" | "reward" | "terminal" | "start">>,
): Drawing {
  const edited = updateElement(drawing, "states", id, { ...fields, undeclared: undefined });
  return setStateOrder(edited, edited.states);
}

/** Returns the name in `after` of each state whose name differs, keyed by its name in `before`. */
export function findRenamedStates(before: Drawing, after: Drawing): Map<string, string> {
  const oldNames = new Map(before.states.map(({ id, name }) => [id, name]));
  return new Map(
    after.states.flatMap(({ id, name }) => {
      const oldName = oldNames.get(id) ?? name;
      return oldName === name ? [] : [[oldName, name] as const];
    }),
  );
}

/** Assigns `positions`, keyed by state name, to the states that have no position. */
export function assignMissingPositions(
  drawing: Drawing,
  positions: ReadonlyMap<string, Point>,
): Drawing {
  if (drawing.states.every((state) => state.position)) return drawing;
  const nameCounts = new Map<string, number>();
  const states = drawing.states.map((state) => {
    const duplicateCount = nameCounts.get(state.name) ?? 0;
    nameCounts.set(state.name, duplicateCount + 1);
    const position = positions.get(state.name);
    if (state.position || !position) return state;
    // States with the same name share one position, so offset each to keep it visible.
    return {
      ...state,
      position: { x: position.x + 70 * duplicateCount, y: position.y + 70 * duplicateCount },
    };
  });
  return { ...drawing, states };
}

/** Moves states to `positions`, and clears all manual dot positions, bends and label offsets. */
export function resetLayout(drawing: Drawing, positions: ReadonlyMap<string, Point>): Drawing {
  const cleared = {
    ...drawing,
    states: drawing.states.map((state) =>
      positions.has(state.name) ? { ...state, position: undefined } : state,
    ),
    actions: drawing.actions.map(
      ({ position: _position, labelOffset: _offset, ...action }) => action,
    ),
    outcomes: drawing.outcomes.map(({ bend: _bend, labelOffset: _offset, ...outcome }) => outcome),
  };
  return assignMissingPositions(cleared, positions);
}
