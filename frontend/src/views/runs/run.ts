/** Builds a run's parameters from the view, and fetches its trace. */

import { api, readResponseBody } from "@/api/client";
import type { RunRequest } from "@/api/types";
import type { Drawing } from "@/document/types";
import { getAlgorithmId } from "@/session/methods";
import type { Solved } from "@/session/results/solver";
import { defineResultQuery } from "@/session/results/useResult";
import { useView } from "@/session/view/view";
import { type SweepView, sweepViewState } from "./viewState";

export type RunParameters = Required<RunRequest>;
export type TracedAlgorithm = RunParameters["algorithm"];

const TRACED_ALGORITHMS: readonly TracedAlgorithm[] = [
  "policy_evaluation",
  "value_iteration",
  "policy_iteration",
  "truncated_policy_iteration",
];

/** The delay after an edit before the charts of a run are requested. */
export const CHART_DEBOUNCE_MS = 300;

/** Returns the view's run parameters, with `algorithmOverride` as the algorithm if it is given. */
export function useRunParameters(
  { request: { drawing } }: Solved,
  algorithmOverride?: TracedAlgorithm,
): RunParameters {
  const selectedId = useView(getAlgorithmId);
  const { order, depth, initialValue, initialOverrides } = sweepViewState.useState();
  const algorithm =
    algorithmOverride ?? TRACED_ALGORITHMS.find((id) => id === selectedId) ?? "value_iteration";
  return {
    algorithm,
    order,
    depth,
    initial: buildInitialValues(drawing, initialValue, initialOverrides),
  };
}

/** Omits states with the default initial value 0, and overrides for states that the drawing lacks. */
export function buildInitialValues(
  { states }: Drawing,
  initialValue: string,
  initialOverrides: SweepView["initialOverrides"] = {},
) {
  const overrides = new Map(Object.entries(initialOverrides));
  const entries = states.map(({ name }) => [name, overrides.get(name) || initialValue] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== ""));
}

export function isSweepAlgorithm(
  algorithm: TracedAlgorithm,
): algorithm is "policy_evaluation" | "value_iteration" {
  return algorithm === "policy_evaluation" || algorithm === "value_iteration";
}

/** Returns the number of steps between consecutive rows of the trace. */
export function useStepsPerSweep(
  { solution }: Solved,
  { algorithm, depth }: RunParameters,
): number {
  const byBackup = useView((view) => view.byBackup);
  if (isSweepAlgorithm(algorithm)) return byBackup ? solution.states.length : 1;
  return algorithm === "policy_iteration" ? 2 : depth;
}

export function buildTraceQuery({ request }: Solved, run: RunParameters, charted: string[] = []) {
  return defineResultQuery({
    name: "trace",
    request,
    // Only the charts are displayed, and a large model's table of values is many megabytes.
    settings: { ...run, charted, values: false },
    debounceMs: CHART_DEBOUNCE_MS,
    fetch: (body, signal) => readResponseBody(api.POST("/api/trace/", { body, signal })),
  });
}
