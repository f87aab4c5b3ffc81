/** Keeps the solution of a session's drawing up to date as it is edited. */

import { ApiError, getRetryDelay } from "@/api/client";
import type { Diagnostic, Solution } from "@/api/types";
import { getGenerator, getSourceText } from "@/document/generators";
import { applyRulesExpansion } from "@/document/rules/expansion";
import type { Drawing } from "@/document/types";
import { createLatestRunner } from "@/shared/latestRunner";
import { editorSlice, getDrawing, refreshDrawing } from "../editor";
import type { Session } from "../session";
import { defineSlice } from "../slice";
import { expandRequest } from "./expandRequest";
import { fetchSolution } from "./fetchSolution";
import { hasPendingEdit, pendingEditSlice } from "./pendingEdit";
import { createSolveRequest, isSameModel, type SolveRequest } from "./request";
import { isSuspended, waitUntilResumed } from "./suspension";

export interface SolveResult {
  readonly request: SolveRequest;
  /** Null when the model has problems, or no states. */
  readonly solution: Solution | null;
  readonly problems: readonly Diagnostic[];
}

export interface Solved extends SolveResult {
  readonly solution: Solution;
}

interface SolverState {
  /** The request for the drawing on screen. */
  readonly latestRequest: SolveRequest | null;
  /** The newest result. Just after an edit it belongs to an earlier request. */
  readonly result: SolveResult | null;
  /** Whether `latestRequest` has failed, or `result` has been outdated for `STALE_DELAY_MS`. */
  readonly stale: boolean;
  /** The error message of the last attempt, while the request is being retried. */
  readonly failure: string | null;
}

/** How long a result may be outdated before it is marked, so that a fast update does not flicker. */
export const STALE_DELAY_MS = 250;
/** How long a request may run before a newer one aborts it. */
const GRACE_PERIOD_MS = 200;

export const solverSlice = defineSlice<SolverState>(() => ({
  latestRequest: null,
  result: null,
  stale: false,
  failure: null,
}));

export const useSolver = solverSlice.useState;

export function isSolved(result: SolveResult | null): result is Solved {
  return Boolean(result?.solution);
}

/** Whether `result` belongs to the drawing on screen, so that an edit may rely on it. */
export function isCurrent(session: Session, result: SolveResult): boolean {
  return result.request.serial === solverSlice.get(session).latestRequest?.serial;
}

/** Solves the drawing after each edit that changes its model, until `session` is closed. */
export function startSolver(session: Session): void {
  let staleTimer: ReturnType<typeof setTimeout> | undefined;
  let isRefreshing = false;

  const runAttempt = createLatestRunner<{ request: SolveRequest; failureCount: number }>(
    async ({ request, failureCount }, signal) => {
      if (session.signal.aborted) return;
      try {
        const result = await fetchResult(session, request, signal);
        if (!signal.aborted) storeResult(result);
      } catch (error) {
        if (signal.aborted || !(error instanceof Error)) return;
        solverSlice.set(session, { stale: true, failure: error.message });
        setTimeout(() => {
          if (request !== solverSlice.get(session).latestRequest) return;
          runAttempt({ request, failureCount: failureCount + 1 });
        }, getRetryDelay(failureCount));
      }
    },
    GRACE_PERIOD_MS,
  );

  function startStaleTimer() {
    staleTimer ??= setTimeout(() => solverSlice.set(session, { stale: true }), STALE_DELAY_MS);
  }

  function cancelStaleTimer() {
    clearTimeout(staleTimer);
    staleTimer = undefined;
  }

  function submitRequest(request: SolveRequest) {
    solverSlice.set(session, { latestRequest: request });
    startStaleTimer();
    runAttempt({ request, failureCount: 0 });
  }

  function storeResult(result: SolveResult) {
    const isEditPending = hasPendingEdit(session);
    if (!isEditPending) cancelStaleTimer();
    // While a slider moves, each result is one edit behind, and the next gets a full delay.
    if (!isCurrent(session, result)) startStaleTimer();
    showExpansion(result.request.drawing);
    solverSlice.set(session, ({ stale }) => ({
      result,
      stale: stale && isEditPending,
      failure: null,
    }));
  }

  function updateStaleness() {
    if (hasPendingEdit(session)) return startStaleTimer();
    const { result } = solverSlice.get(session);
    if (result && isCurrent(session, result)) {
      cancelStaleTimer();
      solverSlice.set(session, { stale: false });
    }
  }

  /** Copies the elements that rules generated to the editor, unless their text has since changed. */
  function showExpansion(expanded: Drawing) {
    const drawing = getDrawing(session);
    const { summary } = expanded;
    if (!summary || summary === drawing.summary || summary.text !== getSourceText(drawing)) return;
    isRefreshing = true;
    refreshDrawing(session, applyRulesExpansion(drawing, expanded));
    isRefreshing = false;
  }

  editorSlice.subscribe(session, ({ drawing }, previous) => {
    if (isRefreshing || drawing === previous.drawing || isSameModel(drawing, previous.drawing))
      return;
    submitRequest(createSolveRequest(drawing));
  });
  pendingEditSlice.subscribe(session, updateStaleness);
  // A child session inherits `stale`, but not its parent's pending edit.
  updateStaleness();

  // A child session can inherit a request that its parent is still waiting for.
  const { latestRequest, result } = solverSlice.get(session);
  if (latestRequest && latestRequest.serial !== result?.request.serial)
    submitRequest(latestRequest);
}

async function fetchResult(
  session: Session,
  initialRequest: SolveRequest,
  signal: AbortSignal,
): Promise<SolveResult> {
  let request = initialRequest;
  const isEmpty = request.drawing.states.length === 0 && !getGenerator(request.drawing);
  if (isEmpty) return { request, solution: null, problems: [] };
  if (isSuspended(session)) await waitUntilResumed(signal);
  try {
    request = await expandRequest(session, request, signal);
    return { request, solution: await fetchSolution(session, request, signal), problems: [] };
  } catch (error) {
    if (error instanceof ApiError) return { request, solution: null, problems: error.problems };
    throw error;
  }
}
