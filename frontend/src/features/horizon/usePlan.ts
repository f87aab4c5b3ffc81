import { api, readResponseBody } from "@/api/client";
import type { Solved } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";

export function usePlan(solved: Solved) {
  return useResult({
    name: "horizon",
    request: solved.request,
    settings: {},
    debounceMs: 60,
    fetch: async (body, signal) => {
      const plan = await readResponseBody(api.POST("/api/horizon/", { body, signal }));
      return { ...plan, solved, stages: plan.actions.length };
    },
  });
}

export type Plan = NonNullable<ReturnType<typeof usePlan>["data"]>;

/** Backward induction runs backwards in time: step k is the stage with k decisions remaining. */
export function getStageAtStep(step: number, { stages }: Plan): number {
  return Math.max(stages - step, 0);
}
