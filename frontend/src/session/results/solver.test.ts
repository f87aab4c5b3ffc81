import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { EMPTY_DRAWING } from "@/document/drawing";
import { loadDrawing, setDiscount } from "../editor";
import { openChildSession } from "../lifecycle";
import type { Session } from "../session";
import { createTestSession } from "../testSession";
import { pendingEditSlice } from "./pendingEdit";
import { STALE_DELAY_MS, solverSlice, startSolver } from "./solver";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A drawing without states gets its result without a request. */
async function createSessionWithPendingEdit(): Promise<Session> {
  const session = createTestSession();
  startSolver(session);
  loadDrawing(session, { ...EMPTY_DRAWING, discount: "1" });
  await vi.advanceTimersByTimeAsync(STALE_DELAY_MS);
  expect(solverSlice.get(session).stale).toBe(false);
  pendingEditSlice.set(session, { hasPendingEdit: true });
  await vi.advanceTimersByTimeAsync(STALE_DELAY_MS);
  return session;
}

test("results are stale until a pending edit is withdrawn, even if a newer one arrives", async () => {
  const session = await createSessionWithPendingEdit();
  expect(solverSlice.get(session).stale).toBe(true);

  setDiscount(session, "0.5");
  await vi.advanceTimersByTimeAsync(0);
  const { result, stale } = solverSlice.get(session);
  expect([result?.request.drawing.discount, stale]).toEqual(["0.5", true]);

  pendingEditSlice.set(session, { hasPendingEdit: false });
  expect(solverSlice.get(session).stale).toBe(false);
});

test("a child session is not stale because of its parent's pending edit", async () => {
  const child = openChildSession(await createSessionWithPendingEdit(), "present");
  expect(solverSlice.get(child).stale).toBe(false);
});
