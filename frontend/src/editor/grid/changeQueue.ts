/**
 * The queue of grid specification changes. A change is displayed optimistically, and is committed
 * to the drawing only with its expansion from the server, as one undo step. The drawing's
 * specification and transitions therefore stay consistent.
 */

import { useMemo } from "react";
import { ApiError } from "@/api/client";
import { applyGridExpansion } from "@/document/grid/expansion";
import type { GridSpec } from "@/document/types";
import { applyEdit, getDrawing, useEditor } from "@/session/editor";
import { hasPermission } from "@/session/permissions";
import { fetchGridExpansion } from "@/session/requests/grid";
import { prefetchSolution } from "@/session/results/fetchSolution";
import { isSolved, type SolveResult, solverSlice } from "@/session/results/solver";
import type { Session } from "@/session/session";
import { defineSlice } from "@/session/slice";
import { showNotification } from "@/shared/notification";
import { paintingSlice, type SpecChange, updatePainting, usePainting } from "./painting";
import { rejectedChangeSlice } from "./rejectedChange";

/** `promise` settles when the queue is empty, and is undefined while it is idle. */
const queueSlice = defineSlice<{ readonly promise?: Promise<void> }>(() => ({}));

function getPendingChanges(session: Session): readonly SpecChange[] {
  return paintingSlice.get(session).pendingChanges;
}

export function hasPendingChanges(session: Session): boolean {
  return getPendingChanges(session).length > 0;
}

/**
 * Returns true if the transitions were edited (in the table or a file) and differ from the grid.
 */
export function hasGridMismatch(result: SolveResult | null): boolean {
  return result?.problems.some(({ code }) => code === "grid-mismatch") ?? false;
}

export function requestSpecChange(session: Session, change: SpecChange): void {
  const spec = getOptimisticSpec(session);
  if (!hasPermission(session, "edit")) return;
  if (!spec || JSON.stringify(change(spec)) === JSON.stringify(spec)) return;
  if (hasGridMismatch(solverSlice.get(session).result)) {
    showNotification(
      "Painting would lose your edits of the transitions. First choose which to keep.",
    );
  } else {
    enqueueChange(session, change);
  }
}

/** Regenerates the states and transitions from the specification, discarding edits to them. */
export function restoreGrid(session: Session): void {
  enqueueChange(session, (spec) => spec);
}

/** Removes the newest pending change. Returns false if there was none. */
export function cancelLastPendingChange(session: Session): boolean {
  const changes = getPendingChanges(session);
  updatePainting(session, { pendingChanges: changes.slice(0, -1) });
  return changes.length > 0;
}

/** Resolves once every pending change has been committed or has failed. */
export async function waitForPendingChanges(session: Session): Promise<void> {
  await queueSlice.get(session).promise;
}

export function getOptimisticSpec(session: Session): GridSpec | undefined {
  return applyChanges(getDrawing(session).grid, getPendingChanges(session));
}

export function useOptimisticSpec(): GridSpec | undefined {
  const spec = useEditor((editor) => editor.drawing.grid);
  const changes = usePainting((painting) => painting.pendingChanges);
  return useMemo(() => applyChanges(spec, changes), [spec, changes]);
}

function applyChanges(spec: GridSpec | undefined, changes: readonly SpecChange[]) {
  return spec && changes.reduce((accumulated, change) => change(accumulated), spec);
}

function enqueueChange(session: Session, change: SpecChange): void {
  showNotification(null);
  rejectedChangeSlice.set(session, { rejection: null });
  updatePainting(session, { pendingChanges: [...getPendingChanges(session), change] });
  if (!queueSlice.get(session).promise) queueSlice.set(session, { promise: processQueue(session) });
}

async function processQueue(session: Session): Promise<void> {
  addEventListener("beforeunload", warnBeforeUnload);
  for (let [next] = getPendingChanges(session); next; [next] = getPendingChanges(session))
    await processChange(session, next);
  removeEventListener("beforeunload", warnBeforeUnload);
  queueSlice.set(session, { promise: undefined });
}

function warnBeforeUnload(event: BeforeUnloadEvent): void {
  event.preventDefault();
}

async function processChange(session: Session, change: SpecChange): Promise<void> {
  const before = getDrawing(session);
  const grid = before.grid && change(before.grid);
  const request = grid && fetchGridExpansion(before, grid);
  // A grid is solved from its specification, so the solve need not wait for the expansion.
  const isLastChange = getPendingChanges(session).length === 1;
  if (grid && isLastChange && isSolved(solverSlice.get(session).result))
    prefetchSolution(session, { ...before, grid });
  const expansion = await request?.catch((error: Error) => {
    if (error instanceof ApiError)
      rejectedChangeSlice.set(session, { rejection: { change, problems: error.problems } });
    showNotification(`${error.message} The grid is left as it was.`);
  });
  // A different drawing was opened during the request, so the pending changes do not apply.
  if (getDrawing(session).grid !== before.grid)
    return updatePainting(session, { pendingChanges: [] });
  // Skip a cancelled change. If the policy was edited during the request, the change stays queued
  // and is expanded again with the new policy.
  if (
    getPendingChanges(session)[0] !== change ||
    (expansion && getDrawing(session).actions !== before.actions)
  )
    return;
  if (expansion) applyEdit(session, (drawing) => applyGridExpansion(drawing, expansion));
  updatePainting(session, { pendingChanges: getPendingChanges(session).slice(1) });
}
