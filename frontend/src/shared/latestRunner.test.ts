import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createLatestRunner } from "./latestRunner";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function createRecordingRunner() {
  const runs: { input: string; signal: AbortSignal; resolve: () => void }[] = [];
  const submitInput = createLatestRunner<string>(
    (input, signal) => new Promise((resolve) => runs.push({ input, signal, resolve })),
    100,
  );
  return { runs, submitInput, getInputs: () => runs.map((run) => run.input) };
}

test("runs only the latest of the inputs that arrive during a run", async () => {
  const { runs, submitInput, getInputs } = createRecordingRunner();
  for (const input of "abc") submitInput(input);
  expect(getInputs()).toEqual(["a"]);
  runs[0]?.resolve();
  await vi.advanceTimersByTimeAsync(0);
  expect(getInputs()).toEqual(["a", "c"]);
});

test("aborts a slow run only when a newer input arrives", async () => {
  const { runs, submitInput, getInputs } = createRecordingRunner();
  submitInput("a");
  await vi.advanceTimersByTimeAsync(5000);
  expect(runs[0]?.signal.aborted).toBe(false);
  submitInput("b");
  submitInput("c");
  await vi.advanceTimersByTimeAsync(100);
  expect(getInputs()).toEqual(["a", "b", "c"]);
  expect(runs.map((run) => run.signal.aborted)).toEqual([true, true, false]);
});
