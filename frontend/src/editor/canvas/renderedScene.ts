/** The geometry of the rendered scene, for gestures and commands. */

import { findById } from "@/document/drawing";
import type { Id, Point } from "@/document/types";
import {
  type Box,
  clampToBox,
  getBoundingBox,
  getCenter,
  getCircleBox,
} from "@/scene/geometry/box";
import { STATE_RADIUS } from "@/scene/geometry/outline";
import { getDistance } from "@/scene/geometry/point";
import type { Scene, SceneState } from "@/scene/types";
import { defineSlice } from "@/session/slice";

export interface RenderedScene
  extends Pick<Scene, "dots" | "arrows" | "labels" | "notes" | "bounds"> {
  readonly states: readonly Pick<SceneState, "id" | "position" | "terminal">[];
  /** The most recently rendered graph scene. Exports reuse its positions. */
  readonly graph?: Scene;
}

export const renderedSceneSlice = defineSlice<RenderedScene>(() => ({
  states: [],
  dots: [],
  arrows: [],
  labels: [],
  notes: [],
  bounds: getBoundingBox([]),
}));

export const useRenderedScene = renderedSceneSlice.useState;

export interface ElementPosition {
  readonly id: Id;
  readonly position: Point;
}

/** Returns the center of every state, action dot, arrow and note. */
export function getElementPositions({
  states,
  dots,
  arrows,
  notes,
}: RenderedScene): ElementPosition[] {
  return [
    ...states,
    ...dots,
    ...arrows.map(({ id, middle }) => ({ id, position: middle })),
    ...notes.map(({ id, box }) => ({ id, position: getCenter(box) })),
  ];
}

export function getElementPosition(scene: RenderedScene, id: Id): Point | undefined {
  return findById(getElementPositions(scene), id)?.position;
}

/**
 * Returns the ids of the elements whose centers are in `box`. If they include a state, an arrow and
 * its action are excluded unless both of the arrow's states are included.
 */
export function findElementsInBox(scene: RenderedScene, box: Box): Id[] {
  const positions = getElementPositions(scene).filter(
    ({ position }) => getDistance(position, clampToBox(box, position)) === 0,
  );
  const containedIds = new Set(positions.map(({ id }) => id));
  if (!scene.states.some(({ id }) => containedIds.has(id))) return [...containedIds];
  for (const { id, action, state, to } of scene.arrows) {
    if (containedIds.has(state) && containedIds.has(to)) continue;
    containedIds.delete(id);
    containedIds.delete(action);
  }
  return [...containedIds];
}

/** Returns the bounding box of `ids` and their labels, or undefined if none is rendered. */
export function getElementBounds(scene: RenderedScene, ids: ReadonlySet<Id>): Box | undefined {
  const isIncluded = ({ id }: { id: Id }) => ids.has(id);
  const parts = [
    ...scene.states.filter(isIncluded).map(({ position }) => getCircleBox(position, STATE_RADIUS)),
    ...[...scene.labels, ...scene.notes].filter(isIncluded).map(({ box }) => box),
    ...scene.dots.filter(isIncluded).map(({ stem }) => stem.start),
    ...scene.arrows.filter(isIncluded).flatMap(({ curve }) => [curve.start, curve.end]),
    ...getElementPositions(scene)
      .filter(isIncluded)
      .map(({ position }) => position),
  ];
  return parts.length > 0 ? getBoundingBox(parts) : undefined;
}
