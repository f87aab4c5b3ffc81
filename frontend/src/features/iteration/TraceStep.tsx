import { api, readResponseBody } from "@/api/client";
import type { SolvedProps } from "@/session/registry";
import { useOptionalResults } from "@/session/results/useResult";
import { getStepIndex, useStepRange } from "@/session/stepping";
import { useView } from "@/session/view/view";
import {
  buildTraceQuery,
  isSweepAlgorithm,
  useRunParameters,
  useStepsPerSweep,
} from "@/views/runs/run";
import { useStepOverlay } from "@/views/runs/useStepOverlay";
import { sweepViewState } from "@/views/runs/viewState";
import { BackupEquation } from "./BackupEquation";

/** Overlays the current step, and shows the derivation of a single backup. */
export default function TraceStep({ solved: latest }: SolvedProps) {
  const run = useRunParameters(latest);
  const stepsPerSweep = useStepsPerSweep(latest, run);
  const [trace] = useOptionalResults([buildTraceQuery(latest, run)]);
  const sweepCount = trace?.sweeps;
  // Policy iteration ends with one more improvement step, which changes nothing.
  const extraStepCount = Number(run.algorithm === "policy_iteration");
  useStepRange(
    sweepCount === undefined ? Infinity : sweepCount * stepsPerSweep + extraStepCount,
    stepsPerSweep,
  );

  const backups = useView((view) => view.byBackup) && isSweepAlgorithm(run.algorithm);
  const lookahead = sweepViewState.useState((view) => view.lookahead);
  const settings = { ...run, backups, lookahead };
  const requestedStep = useView((view) => getStepIndex(view, stepsPerSweep));
  const { step, index, solved } = useStepOverlay(latest, Math.max(0, requestedStep), {
    settings,
    fetchBatch: (batch, signal) =>
      readResponseBody(api.POST("/api/steps/", { body: { ...batch, ...settings }, signal })),
  });
  if (!backups || !step) return null;
  return (
    <BackupEquation
      solved={solved}
      equation={step.equation}
      index={index}
      inPlace={run.order === "in_place"}
    />
  );
}
