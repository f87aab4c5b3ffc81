import { api, readResponseBody } from "@/api/client";
import type { PropertyInput, RunRequest } from "@/api/types";
import type { Solved } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";
import { getBackupIndex } from "./backupIndex";

interface Backup {
  readonly sweep: number;
  readonly stateIndex: number;
  readonly stateCount: number;
}

/** Fetches the equation of one backup of `run`. The data is the props of a `WorkedEquation`. */
export function useBackupEquation(
  { request }: Solved,
  run: RunRequest & { readonly property?: PropertyInput },
  { sweep, stateIndex, stateCount }: Backup,
) {
  const first = getBackupIndex(sweep, stateIndex, stateCount);
  return useResult({
    name: "backup",
    request,
    settings: { ...run, backups: true, q: false, first, count: 1 },
    fetch: async (body, signal) => {
      const { steps } = await readResponseBody(api.POST("/api/steps/", { body, signal }));
      const equation = steps[0]?.equation;
      const inPlace = run.order === "in_place";
      return equation ? { equation, drawing: request.drawing, sweep, inPlace } : null;
    },
  });
}
