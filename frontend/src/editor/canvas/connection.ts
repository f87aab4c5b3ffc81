/** Creates an arrow or reconnects one of its ends. Shared by drag, two-tap and keyboard input. */

import { createId, findById, getActions, getById } from "@/document/drawing";
import type { InlineEdit } from "@/document/inlineEdit";
import { generateActionName } from "@/document/states";
import { addOutcome, isUnfinished, reconnectHead, reconnectTail } from "@/document/transitions";
import type { Drawing, Id, Point } from "@/document/types";
import { STATE_RADIUS } from "@/scene/geometry/outline";
import { getDistance } from "@/scene/geometry/point";
import {
  commitGesture,
  editorSlice,
  getDrawing,
  previewEdit,
  setSelection,
  type Tool,
} from "@/session/editor";
import type { Session } from "@/session/session";
import { snapToStates } from "./gestures/move";
import { previewNewState, startInlineEdit } from "./inlineEditing";
import { interactionSlice, type PendingConnection, resetInteraction } from "./interaction";
import { type ElementPosition, getElementPosition, renderedSceneSlice } from "./renderedScene";

/** Within this distance of a state a new state would overlap it, so the free end snaps to it. */
const STATE_SNAP_RADIUS = 2 * STATE_RADIUS;
const DOT_SNAP_RADIUS = 20;

/**
 * Cancels a pending connection when the drawing changes, because an undo may have removed its ends,
 * and when `signal` is aborted.
 */
export function attachConnectionReset(session: Session, signal: AbortSignal): void {
  const unsubscribe = editorSlice.subscribe(session, ({ drawing }, previous) => {
    if (drawing !== previous.drawing && interactionSlice.get(session).connection)
      resetInteraction(session);
  });
  signal.addEventListener("abort", () => {
    unsubscribe();
    resetInteraction(session);
  });
}

export function startConnection(session: Session, role: PendingConnection["role"], id: Id): void {
  const anchor = getAnchorId(getDrawing(session), role, id);
  const position = getElementPosition(renderedSceneSlice.get(session), anchor);
  if (position)
    interactionSlice.set(session, {
      connection: { role, id, anchor, position },
      explicitlySelected: false,
    });
}

function getAnchorId(drawing: Drawing, role: PendingConnection["role"], id: Id): Id {
  const outcome = findById(drawing.outcomes, id);
  if (!outcome) return id;
  if (role === "tail") return outcome.to;
  const action = getById(drawing.actions, outcome.action);
  return action.name ? action.id : action.state;
}

/** Returns the valid targets of the free end: states, and also actions for an arrow's tail. */
export function getConnectionTargets(
  session: Session,
  { role, id }: PendingConnection,
): ElementPosition[] {
  const { states, dots, arrows } = renderedSceneSlice.get(session);
  return [...(role === "tail" && findById(arrows, id) ? dots : []), ...states];
}

export function moveFreeEnd(session: Session, point: Point): void {
  const { connection } = interactionSlice.get(session);
  if (!connection) return;
  const stateIds = new Set(renderedSceneSlice.get(session).states.map(({ id }) => id));
  const [target] = getConnectionTargets(session, connection)
    .filter(
      ({ id, position }) =>
        getDistance(position, point) < (stateIds.has(id) ? STATE_SNAP_RADIUS : DOT_SNAP_RADIUS),
    )
    .sort((a, b) => getDistance(a.position, point) - getDistance(b.position, point));
  const snapped =
    connection.role === "tail" ? { position: point, guides: [] } : snapToStates(session, point);
  interactionSlice.set(session, {
    connection: { ...connection, position: (target ?? snapped).position, target: target?.id },
    guides: target ? [] : snapped.guides,
  });
}

export function finishConnection(session: Session): void {
  const { connection } = interactionSlice.get(session);
  resetInteraction(session);
  if (!connection) return;
  const { role, id, target, position } = connection;
  if (role === "tail") {
    if (target) previewEdit(session, (drawing) => reconnectTail(drawing, id, target));
    commitGesture(session);
    return;
  }
  const to = target ?? previewNewState(session, position);
  const editTargets: InlineEdit[] = target ? [] : [{ kind: "state", id: to }];
  if (role === "head") previewEdit(session, (drawing) => reconnectHead(drawing, id, to));
  else editTargets.unshift(previewConnection(session, id, to));
  setSelection(session, [editTargets[0]?.id ?? id]);
  if (editTargets.length > 0) startInlineEdit(session, ...editTargets);
  else commitGesture(session);
}

/** Previews the default connection from `source` to `to`, and returns its inline edit target. */
function previewConnection(session: Session, source: Id, to: Id): InlineEdit {
  const { drawing, tool } = editorSlice.get(session);
  const id = createId();
  const action = findById(drawing.actions, source);
  const name = action?.name ?? getDefaultActionName(drawing, source, tool);
  previewEdit(session, () => addOutcome(drawing, action?.state ?? source, name, { id, to }));
  if (action || tool === "arrow") return { kind: "new-outcome", id };
  return { kind: tool === "action" ? "new-action" : "new-connection", id };
}

/**
 * Returns the name of the newest unfinished action of `state`, unless `tool` chooses the kind of
 * arrow. Otherwise returns an unused name if `tool` or the state's actions call for one, or "".
 */
function getDefaultActionName(drawing: Drawing, state: Id, tool: Tool): string {
  if (tool === "arrow") return "";
  if (tool === "action") return generateActionName(drawing, state);
  const actions = getActions(drawing, state);
  const unfinishedAction = actions.findLast(({ id }) => isUnfinished(drawing, id));
  if (unfinishedAction) return unfinishedAction.name;
  return actions.some(({ name }) => name) ? generateActionName(drawing, state) : "";
}
