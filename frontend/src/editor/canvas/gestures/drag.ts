/** Creates the gesture for a drag from the active tool and the part under the pointer. */

import { findById } from "@/document/drawing";
import type { Id } from "@/document/types";
import { getBoundingBox } from "@/scene/geometry/box";
import { getSignedDistance, getStateOutline } from "@/scene/geometry/outline";
import { getDistance, subtractPoints } from "@/scene/geometry/point";
import { editorSlice, setSelection } from "@/session/editor";
import type { Session } from "@/session/session";
import { finishConnection, moveFreeEnd, startConnection } from "../connection";
import { selectAndFocus } from "../focus";
import { interactionSlice, type PendingConnection } from "../interaction";
import { findElementsInBox, renderedSceneSlice } from "../renderedScene";
import { panBy } from "../viewport";
import type { Gesture, HitTarget, PointerSample } from "./gesture";
import { createBendGesture, createLabelGesture, createMoveGesture } from "./move";

/** A shorter drag from a rim is treated as accidental, and does not create a self-loop. */
const MIN_CONNECTION_DRAG_PX = 14;
const RIM_TOLERANCE = 8;

export function createDragGesture(
  session: Session,
  { id, part }: HitTarget,
  from: PointerSample,
): Gesture {
  const { tool, selection } = editorSlice.get(session);
  const isInMultiSelection = selection.size > 1 && selection.has(id);
  const isConnectionTool = tool === "action" || tool === "arrow";
  switch (part) {
    case "rim":
      return createConnectionGesture(session, "new", id, from);
    case "state":
      return isConnectionTool
        ? createConnectionGesture(session, "new", id, from)
        : createMoveGesture(session, id, from);
    case "dot":
      return isInMultiSelection || from.snapDisabled
        ? createMoveGesture(session, id, from)
        : createConnectionGesture(session, "new", id, from);
    case "head":
    case "tail": {
      const source = findSourceUnderArrowEnd(session, id, part, from);
      return source
        ? createConnectionGesture(session, "new", source, from)
        : createConnectionGesture(session, part, id, from);
    }
    case "curve":
      return isInMultiSelection
        ? createMoveGesture(session, id, from)
        : createBendGesture(session, id, from);
    case "label":
      return isInMultiSelection
        ? createMoveGesture(session, id, from)
        : createLabelGesture(session, id, from);
    default:
      return createMoveGesture(session, id, from);
  }
}

/**
 * Returns the state or action under an arrow's `end`. It takes precedence over the end's handle
 * unless the arrow is explicitly selected.
 */
function findSourceUnderArrowEnd(
  session: Session,
  id: Id,
  end: "head" | "tail",
  { canvasPosition }: PointerSample,
): Id | undefined {
  const { states, dots, arrows } = renderedSceneSlice.get(session);
  const arrow = findById(arrows, id);
  const isExplicitlySelected =
    interactionSlice.get(session).explicitlySelected && editorSlice.get(session).selection.has(id);
  if (!arrow || isExplicitlySelected) return undefined;
  if (end === "tail") return findById(dots, arrow.action)?.id ?? arrow.state;
  const target = findById(states, arrow.to);
  const isOnRim =
    target &&
    getSignedDistance(getStateOutline(target.position, target.terminal), canvasPosition) <
      RIM_TOLERANCE;
  return isOnRim ? target.id : undefined;
}

function createConnectionGesture(
  session: Session,
  role: PendingConnection["role"],
  id: Id,
  from: PointerSample,
): Gesture {
  let hasStarted = false;
  return {
    onMove(to) {
      if (
        !hasStarted &&
        getDistance(from.screenPosition, to.screenPosition) < MIN_CONNECTION_DRAG_PX
      )
        return;
      if (!hasStarted) startConnection(session, role, id);
      hasStarted = true;
      moveFreeEnd(session, to.canvasPosition);
    },
    onEnd: () => (hasStarted ? finishConnection(session) : selectAndFocus(session, [id])),
  };
}

/** Selects the elements in the dragged rectangle. Shift extends the selection. */
export function createMarqueeGesture(session: Session, from: PointerSample): Gesture {
  const initialIds = from.shiftKey ? [...editorSlice.get(session).selection] : [];
  return {
    onMove(to) {
      const box = getBoundingBox([from.canvasPosition, to.canvasPosition]);
      interactionSlice.set(session, { marquee: box });
      setSelection(session, [
        ...initialIds,
        ...findElementsInBox(renderedSceneSlice.get(session), box),
      ]);
    },
    onEnd: () => selectAndFocus(session, editorSlice.get(session).selection),
  };
}

export function createPanGesture(session: Session, from: PointerSample): Gesture {
  let lastPosition = from.screenPosition;
  return {
    pansViewport: true,
    onMove({ screenPosition }) {
      panBy(session, subtractPoints(screenPosition, lastPosition));
      lastPosition = screenPosition;
    },
  };
}
