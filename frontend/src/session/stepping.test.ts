import { expect, test } from "vitest";
import type { Session } from "./session";
import {
  goToNextStep,
  goToPreviousStep,
  playbackSlice,
  type StepRange,
  showSweep,
} from "./stepping";
import { createTestSession } from "./testSession";
import { viewState } from "./view/view";

/** Runs `commands` starting at `sweep`, and returns the position after each as "sweep.part". */
function recordPositions(
  range: StepRange,
  sweep: number,
  commands: ((session: Session) => void)[],
): string[] {
  const session = createTestSession();
  playbackSlice.set(session, { range });
  showSweep(session, sweep);
  return commands.map((command) => {
    command(session);
    const { sweep, part } = viewState.get(session);
    return `${sweep}.${part}`;
  });
}

test("stepping crosses sweeps of unequal length and clamps at lastStep", () => {
  const commands = [goToPreviousStep, goToNextStep, goToNextStep, goToNextStep];
  expect(recordPositions({ lastStep: 4, sweepLayout: [0, 3, 4] }, 1, commands)).toEqual([
    "0.2",
    "1.0",
    "2.0",
    "2.0",
  ]);
});

test("stepping from between two stops moves to the adjacent stops", () => {
  const range = { lastStep: 20, sweepLayout: 1, stops: [0, 5, 10, 20] };
  expect(recordPositions(range, 7, [goToNextStep, goToNextStep])).toEqual(["10.0", "20.0"]);
  expect(recordPositions(range, 7, [goToPreviousStep, goToPreviousStep])).toEqual(["5.0", "0.0"]);
});
