/** Relative value iteration with the view's settings. */

import { api, readResponseBody } from "@/api/client";
import type { Solved } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";
import { formatDecimal } from "@/shared/numbers";
import { relativeIterationViewState } from "./viewState";

/** Returns undefined, which lets the solver choose, if `referenceState` names no state. */
export function useReferenceState({ solution }: Solved): string | undefined {
  const reference = relativeIterationViewState.useState((view) => view.referenceState);
  return solution.states.includes(reference) ? reference : undefined;
}

export function useRelativeIteration(solved: Solved) {
  const damped = relativeIterationViewState.useState((view) => view.damped ?? undefined);
  const reference = useReferenceState(solved);
  return useResult({
    name: "relative",
    request: solved.request,
    settings: { damped, reference, values: false },
    debounceMs: 100,
    fetch: async (body, signal) => {
      const run = await readResponseBody(api.POST("/api/relative/", { body, signal }));
      return { ...run, solved };
    },
  });
}

/** Formats the bounds on the gain at `sweep`, or at the last sweep if it is null. */
export function formatGainBounds(
  { lower, upper, sweeps }: RelativeIteration,
  sweep: number | null,
) {
  const row = Math.min(sweep ?? Infinity, sweeps);
  return {
    row,
    lowerText: formatDecimal(lower[row] ?? NaN, 4),
    upperText: formatDecimal(upper[row] ?? NaN, 4),
  };
}

export type RelativeIteration = NonNullable<ReturnType<typeof useRelativeIteration>["data"]>;
