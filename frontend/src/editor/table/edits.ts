/** Table edits, which refer to states and actions by name. An unknown name creates the element. */

import {
  createAction,
  createOutcome,
  createState,
  findById,
  getById,
  updateElement,
} from "@/document/drawing";
import { setStateOrder } from "@/document/order";
import { removeElements } from "@/document/remove";
import { addState } from "@/document/states";
import { reassignOutcome, reconnectHead } from "@/document/transitions";
import type { Drawing, Id, Point, State } from "@/document/types";
import { ORIGIN } from "@/scene/geometry/point";
import { findFreePosition } from "../canvas/spatialSearch";
import type { TransitionEntry } from "./rows";

/** The horizontal gap between existing states and pasted states. */
const PASTE_GAP = 320;

/** Sets `field` of outcome `id` to `text`. The action's other outcomes are unchanged. */
export function setTransitionField(
  drawing: Drawing,
  id: Id,
  field: keyof TransitionEntry,
  text: string,
): Drawing {
  if (field === "probability" || field === "reward") {
    return updateElement(drawing, "outcomes", id, { [field]: text });
  }
  const outcome = getById(drawing.outcomes, id);
  const action = getById(drawing.actions, outcome.action);
  if (field === "action") return reassignOutcome(drawing, id, action.state, text);
  const previousStateId = field === "from" ? action.state : outcome.to;
  const existingState = drawing.states.find(({ name }) => name === text);
  const state = existingState ?? createState({ name: text });
  const withState = existingState ? drawing : addState(drawing, state);
  const reconnected =
    field === "from"
      ? reassignOutcome(withState, id, state.id, action.name)
      : reconnectHead(withState, id, state.id);
  return positionNewStates(
    removeStateIfUnused(reconnected, previousStateId),
    findById(drawing.states, previousStateId)?.position,
  );
}

/** Removes state `id` if it has no transitions, reward or flags, as after correcting a typo. */
function removeStateIfUnused(drawing: Drawing, id: Id): Drawing {
  const { reward, terminal, start } = getById(drawing.states, id);
  const hasTransitions =
    drawing.outcomes.some(({ to }) => to === id) ||
    drawing.actions.some(({ state }) => state === id);
  return hasTransitions || reward || terminal || start
    ? drawing
    : removeElements(drawing, new Set([id]));
}

/** Appends `entries` in linear time. New states have no position. */
export function addEntries(drawing: Drawing, entries: readonly TransitionEntry[]): Drawing {
  const states = [...drawing.states];
  const actions = [...drawing.actions];
  const stateIds = new Map(states.toReversed().map(({ id, name }) => [name, id]));
  const actionIds = new Map(actions.map(({ id, state, name }) => [`${state} ${name}`, id]));
  const getOrCreateState = (name: string) =>
    getOrCreateId(stateIds, name, states, () => createState({ name }));
  const outcomes = entries.map(({ from, action: name, to, probability, reward }) => {
    const state = getOrCreateState(from);
    const action = getOrCreateId(actionIds, `${state} ${name}`, actions, () =>
      createAction({ state, name }),
    );
    return createOutcome({ action, to: getOrCreateState(to), probability, reward });
  });
  return setStateOrder(
    { ...drawing, actions, outcomes: [...drawing.outcomes, ...outcomes] },
    states,
  );
}

/**
 * Returns the id for `key`. If there is none, creates an element and adds it to `list` and `ids`.
 */
function getOrCreateId<T extends { id: Id }>(
  ids: Map<string, Id>,
  key: string,
  list: T[],
  createElement: () => T,
) {
  const existingId = ids.get(key);
  if (existingId) return existingId;
  const element = createElement();
  list.push(element);
  ids.set(key, element.id);
  return element.id;
}

/** Replaces all transitions with `entries`. Referenced states keep position, reward and flags. */
export function replaceEntries(drawing: Drawing, entries: readonly TransitionEntry[]): Drawing {
  const referencedNames = new Set(entries.flatMap(({ from, to }) => [from, to]));
  const states = drawing.states
    .filter(({ name }) => referencedNames.has(name))
    .map(({ orphanedWeights: _weights, ...state }) => state);
  return addEntries({ ...drawing, states, actions: [], outcomes: [] }, entries);
}

/** Assigns each state without a position a free one near `origin`. Intended for a few states. */
export function positionNewStates(drawing: Drawing, origin: Point = ORIGIN): Drawing {
  return drawing.states
    .filter(({ position }) => !position)
    .reduce((result, { id }) => {
      const occupied = result.states.flatMap(({ id, position }) =>
        position ? [{ id, position }] : [],
      );
      return updateElement(result, "states", id, { position: findFreePosition(origin, occupied) });
    }, drawing);
}

/**
 * Returns `positions` for the unpositioned states, shifted to the right of all positioned states.
 */
export function offsetNewPositions(
  states: readonly State[],
  positions: ReadonlyMap<string, Point>,
): Map<string, Point> {
  const newPositions = states.flatMap(({ name, position }) => {
    const newPosition = positions.get(name);
    return newPosition && !position ? [[name, newPosition] as const] : [];
  });
  const maxExistingX = states.reduce(
    (maximum, { position }) => Math.max(maximum, position?.x ?? maximum),
    -Infinity,
  );
  const minNewX = newPositions.reduce((minimum, [, { x }]) => Math.min(minimum, x), Infinity);
  const offsetX = Number.isFinite(maxExistingX) ? maxExistingX + PASTE_GAP - minNewX : 0;
  return new Map(newPositions.map(([name, { x, y }]) => [name, { x: x + offsetX, y }]));
}
