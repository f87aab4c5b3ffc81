/** Gestures that move states, action dots, notes and labels, and that bend arrows. */

import { findById, updateElement } from "@/document/drawing";
import { moveElements, translatePoint } from "@/document/positions";
import type { Drawing, Id, Point } from "@/document/types";
import { addPoints, getDistance, ORIGIN, subtractPoints } from "@/scene/geometry/point";
import { editorSlice, previewEdit, setSelection } from "@/session/editor";
import type { Session } from "@/session/session";
import { interactionSlice } from "../interaction";
import { getElementPosition, type RenderedScene, renderedSceneSlice } from "../renderedScene";
import { snapPoint } from "../snap";
import { getTransform } from "../viewport";
import type { Gesture, PointerSample } from "./gesture";

const SNAP_TOLERANCE_PX = 8;

function getSnapTolerance(session: Session): number {
  return SNAP_TOLERANCE_PX / getTransform(session).k;
}

export function snapToStates(
  session: Session,
  point: Point,
  excludedIds: ReadonlySet<Id> = new Set(),
) {
  const otherStates = renderedSceneSlice
    .get(session)
    .states.filter(({ id }) => !excludedIds.has(id));
  return snapPoint(
    point,
    otherStates.map(({ position }) => position),
    getSnapTolerance(session),
  );
}

/** Moves the selection, snapping `draggedId` to other states. Shift constrains it to one axis. */
export function createMoveGesture(session: Session, draggedId: Id, from: PointerSample): Gesture {
  if (!editorSlice.get(session).selection.has(draggedId)) setSelection(session, [draggedId]);
  const { drawing, selection } = editorSlice.get(session);
  const scene = renderedSceneSlice.get(session);
  const origin = getElementPosition(scene, draggedId) ?? from.canvasPosition;
  return {
    onMove(to) {
      const { x, y } = subtractPoints(to.canvasPosition, from.canvasPosition);
      const isVertical = Math.abs(y) > Math.abs(x);
      const point = addPoints(
        origin,
        to.shiftKey ? { x: isVertical ? 0 : x, y: isVertical ? y : 0 } : { x, y },
      );
      const { position, guides } = to.snapDisabled
        ? { position: point, guides: [] }
        : snapToStates(session, point, selection);
      interactionSlice.set(session, { guides });
      previewEdit(session, () =>
        translateElements(drawing, scene, selection, subtractPoints(position, origin)),
      );
    },
  };
}

/**
 * Translates `ids` by `offset`. If they include a state, dots and arrows keep automatic layout.
 */
export function translateElements(
  drawing: Drawing,
  scene: RenderedScene,
  ids: ReadonlySet<Id>,
  offset: Point,
) {
  if (scene.states.some(({ id }) => ids.has(id))) return moveElements(drawing, ids, offset);
  const withPinnedDots = scene.dots
    .filter(({ id }) => ids.has(id))
    .reduce(
      (result, { id, position }) => updateElement(result, "actions", id, { position }),
      drawing,
    );
  return scene.arrows
    .filter(({ id, action }) => ids.has(id) && !ids.has(action))
    .reduce(
      (result, { id, bend }) =>
        updateElement(result, "outcomes", id, { bend: translatePoint(bend, offset) }),
      moveElements(withPinnedDots, ids, offset),
    );
}

/** Moves the midpoint of arrow `id` with the pointer, snapping to a straight line. */
export function createBendGesture(session: Session, id: Id, from: PointerSample): Gesture {
  setSelection(session, [id]);
  const initialBend = findById(renderedSceneSlice.get(session).arrows, id)?.bend ?? ORIGIN;
  return {
    onMove(to) {
      const bend = translatePoint(
        initialBend,
        subtractPoints(to.canvasPosition, from.canvasPosition),
      );
      const isStraight = !to.snapDisabled && getDistance(bend, ORIGIN) < getSnapTolerance(session);
      previewEdit(session, (drawing) =>
        updateElement(drawing, "outcomes", id, { bend: isStraight ? ORIGIN : bend }),
      );
    },
  };
}

export function createLabelGesture(session: Session, id: Id, from: PointerSample): Gesture {
  setSelection(session, [id]);
  const scene = renderedSceneSlice.get(session);
  return {
    onMove: (to) =>
      previewEdit(session, (drawing) =>
        translateLabel(drawing, scene, id, subtractPoints(to.canvasPosition, from.canvasPosition)),
      ),
  };
}

export function translateLabel(
  drawing: Drawing,
  scene: RenderedScene,
  id: Id,
  offset: Point,
): Drawing {
  const label = findById(scene.labels, id);
  if (!label) return drawing;
  const collection = label.action === id ? "actions" : "outcomes";
  return updateElement(drawing, collection, id, {
    labelOffset: translatePoint(label.offset, offset),
  });
}
