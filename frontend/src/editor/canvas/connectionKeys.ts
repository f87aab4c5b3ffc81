/** Keyboard control of a pending connection's free end. */

import { findById } from "@/document/drawing";
import type { Id } from "@/document/types";
import { getCircleBox } from "@/scene/geometry/box";
import { STATE_RADIUS } from "@/scene/geometry/outline";
import { offsetByAngle } from "@/scene/geometry/point";
import type { Session } from "@/session/session";
import { finishConnection, getConnectionTargets, startConnection } from "./connection";
import { focusSelection } from "./focus";
import { interactionSlice, type PendingConnection } from "./interaction";
import { getElementPositions, renderedSceneSlice } from "./renderedScene";
import {
  ARROW_KEY_ANGLES,
  findFreePosition,
  findNearestInDirection,
  STATE_SPACING,
} from "./spatialSearch";
import { revealBox } from "./viewport";

/**
 * Arrow keys move to the next target or free position, Tab cycles through the targets, and Enter
 * confirms. Returns true if the key was handled.
 */
export function handleConnectionKey(
  session: Session,
  connection: PendingConnection,
  event: KeyboardEvent,
): boolean {
  const targets = getConnectionTargets(session, connection);
  const angle = ARROW_KEY_ANGLES.get(event.key);
  if (event.key === "Enter") {
    finishConnection(session);
  } else if (event.key === "Tab") {
    const index = targets.findIndex(({ id }) => id === connection.target);
    const next = targets.at((index + (event.shiftKey ? -1 : 1)) % targets.length);
    if (next)
      updateAndRevealConnection(session, {
        ...connection,
        position: next.position,
        target: next.id,
      });
  } else if (angle !== undefined) {
    const next = event.shiftKey
      ? undefined
      : findNearestInDirection(connection.position, angle, targets);
    const freePosition = findFreePosition(
      offsetByAngle(connection.position, angle, STATE_SPACING),
      getElementPositions(renderedSceneSlice.get(session)),
    );
    if (next || connection.role !== "tail")
      updateAndRevealConnection(session, {
        ...connection,
        position: next?.position ?? freePosition,
        target: next?.id,
      });
  } else {
    return false;
  }
  return true;
}

function updateAndRevealConnection(session: Session, connection: PendingConnection): void {
  interactionSlice.set(session, { connection, guides: [] });
  revealBox(session, getCircleBox(connection.position, STATE_RADIUS));
}

/** Starts a connection without a drag. A tap or the keyboard then chooses its free end. */
export function beginConnection(session: Session, role: PendingConnection["role"], id: Id): void {
  startConnection(session, role, id);
  initializeFreeEnd(session);
  focusSelection(session);
}

/** Moves the free end to the state it is attached to, or to the source state of a new arrow. */
function initializeFreeEnd(session: Session): void {
  const { connection } = interactionSlice.get(session);
  if (!connection) return;
  const { states, dots, arrows } = renderedSceneSlice.get(session);
  const arrow = findById(arrows, connection.id);
  const initialStateId =
    connection.role === "head" ? arrow?.to : (arrow ?? findById(dots, connection.id))?.state;
  const state = findById(states, initialStateId ?? connection.id);
  if (state)
    updateAndRevealConnection(session, {
      ...connection,
      position: state.position,
      target: state.id,
    });
}
