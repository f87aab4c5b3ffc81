/** The sweeps that converge to a result: value iteration, or policy evaluation, on its reduction. */

import { api, readResponseBody } from "@/api/client";
import type { Solved } from "@/session/results/solver";
import { defineResultQuery } from "@/session/results/useResult";
import { CHART_DEBOUNCE_MS } from "@/views/runs/run";
import type { PropertyResult } from "./results";

/** With 1 in the targets, sweep k gives the probability within k steps, so it needs no bound. */
export function buildRunSettings({ property, query }: PropertyResult) {
  const initialStates = query.measure === "probability" ? query.targets : [];
  return {
    property: typeof property === "string" ? property : { ...property, within: undefined },
    algorithm: query.optimum ? "value_iteration" : "policy_evaluation",
    initial: Object.fromEntries(initialStates.map((state) => [state, 1])),
  } as const;
}

export function buildTraceQuery({ request }: Solved, result: PropertyResult) {
  return defineResultQuery({
    name: "propertyTrace",
    request,
    settings: {
      ...buildRunSettings(result),
      sweeps: result.query.within ?? undefined,
      values: false,
    },
    debounceMs: CHART_DEBOUNCE_MS,
    fetch: (body, signal) => readResponseBody(api.POST("/api/trace/", { body, signal })),
  });
}
