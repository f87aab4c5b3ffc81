/** Edits of element positions. */

import { groupBy } from "@/shared/groupBy";
import type { Drawing, Id, Point } from "./types";

export function translatePoint(point: Point, offset: Point, scale = 1): Point {
  return { x: Math.round(point.x + offset.x * scale), y: Math.round(point.y + offset.y * scale) };
}

/**
 * Translates states, notes and manually positioned dots by their entries in `offsets`. Such a dot
 * without an entry moves by the average of its source's offset and its targets' mean offset.
 */
function applyOffsets(drawing: Drawing, offsets: ReadonlyMap<Id, Point>): Drawing {
  if ([...offsets.values()].every(({ x, y }) => x === 0 && y === 0)) return drawing;
  const outcomes = groupBy(drawing.outcomes, (outcome) => outcome.action);
  const translateElement = <T extends { id: Id; position?: Point }>(
    element: T,
    offset = offsets.get(element.id),
  ) =>
    element.position && offset
      ? { ...element, position: translatePoint(element.position, offset) }
      : element;
  return {
    ...drawing,
    states: drawing.states.map((state) => translateElement(state)),
    notes: drawing.notes.map((note) => translateElement(note)),
    actions: drawing.actions.map((action) => {
      if (!action.position) return action;
      const endpointIds = (outcomes.get(action.id) ?? []).flatMap(({ to }) => [action.state, to]);
      return translateElement(
        action,
        offsets.get(action.id) ?? getMeanOffset(endpointIds, offsets),
      );
    }),
  };
}

export function moveElements(drawing: Drawing, ids: Iterable<Id>, offset: Point): Drawing {
  return applyOffsets(drawing, new Map([...ids].map((id) => [id, offset])));
}

function getMeanOffset(ids: readonly Id[], offsets: ReadonlyMap<Id, Point>): Point | undefined {
  const definedOffsets = ids.flatMap((id) => offsets.get(id) ?? []);
  const computeMean = (axis: keyof Point) =>
    definedOffsets.reduce((sum, offset) => sum + offset[axis], 0) / ids.length;
  return definedOffsets.length > 0 ? { x: computeMean("x"), y: computeMean("y") } : undefined;
}

/** Aligns states `ids` in a row (`axis` "y") or column ("x"), at their mean coordinate. */
export function alignStates(drawing: Drawing, ids: ReadonlySet<Id>, axis: keyof Point): Drawing {
  const coordinates = getSortedCoordinates(drawing, ids, axis);
  const meanCoordinate = Math.round(
    coordinates.reduce((sum, { coordinate }) => sum + coordinate, 0) / coordinates.length,
  );
  return applyOffsets(
    drawing,
    new Map(
      coordinates.map(({ id, coordinate }) => [
        id,
        createAxisOffset(axis, meanCoordinate - coordinate),
      ]),
    ),
  );
}

/** Spaces states `ids` evenly along the axis on which their extent is largest. */
export function distributeStates(drawing: Drawing, ids: ReadonlySet<Id>): Drawing {
  const measureSpan = (axis: keyof Point) => {
    const coordinates = getSortedCoordinates(drawing, ids, axis);
    return (coordinates.at(-1)?.coordinate ?? 0) - (coordinates[0]?.coordinate ?? 0);
  };
  const axis = measureSpan("x") >= measureSpan("y") ? "x" : "y";
  const coordinates = getSortedCoordinates(drawing, ids, axis);
  const first = coordinates[0]?.coordinate ?? 0;
  const gap = measureSpan(axis) / Math.max(coordinates.length - 1, 1);
  return applyOffsets(
    drawing,
    new Map(
      coordinates.map(({ id, coordinate }, index) => [
        id,
        createAxisOffset(axis, first + index * gap - coordinate),
      ]),
    ),
  );
}

function getSortedCoordinates(drawing: Drawing, ids: ReadonlySet<Id>, axis: keyof Point) {
  return drawing.states
    .flatMap(({ id, position }) =>
      ids.has(id) && position ? [{ id, coordinate: position[axis] }] : [],
    )
    .sort((a, b) => a.coordinate - b.coordinate);
}

function createAxisOffset(axis: keyof Point, distance: number): Point {
  return { x: 0, y: 0, [axis]: distance };
}

/** Clears the manual dot positions, bends and label offsets of elements `ids`. */
export function resetManualLayout(drawing: Drawing, ids: ReadonlySet<Id>): Drawing {
  return {
    ...drawing,
    actions: drawing.actions.map((action) =>
      ids.has(action.id) ? { ...action, position: undefined, labelOffset: undefined } : action,
    ),
    outcomes: drawing.outcomes.map((outcome) =>
      ids.has(outcome.id) || ids.has(outcome.action)
        ? { ...outcome, bend: undefined, labelOffset: undefined }
        : outcome,
    ),
  };
}
