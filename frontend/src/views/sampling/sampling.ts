/** The settings that all sampling requests share, and the step stops for long runs. */

import { useShallow } from "zustand/react/shallow";
import type { Solved } from "@/session/results/solver";
import { samplingViewState } from "./viewState";

/** Omits a start state that the drawing lacks, as for any invalid link parameter. */
export function useSamplingSettings({ request: { drawing } }: Solved) {
  return samplingViewState.useState(
    useShallow(({ seed, startState, exploringStarts, maxSteps }) => ({
      seed,
      anywhere: exploringStarts,
      start: exploringStarts
        ? undefined
        : drawing.states.find(({ name }) => name === startState)?.name,
      cutoff: maxSteps ?? undefined,
    })),
  );
}

/** Returns 0, 1, 2, 5, 10, 20, ... up to and including `lastStop`. */
export function buildLogarithmicStops(lastStop: number): number[] {
  const stops = [0];
  for (let power = 1; power < lastStop; power *= 10) stops.push(power, 2 * power, 5 * power);
  return [...stops.filter((stop) => stop < lastStop), lastStop];
}
