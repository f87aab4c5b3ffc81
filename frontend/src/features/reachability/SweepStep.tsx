import { api, readResponseBody } from "@/api/client";
import type { SolvedProps } from "@/session/registry";
import { usePublishProperty } from "@/session/results/property";
import type { Solved } from "@/session/results/solver";
import { useOptionalResults } from "@/session/results/useResult";
import { useStepRange } from "@/session/stepping";
import { useView } from "@/session/view/view";
import { pluralize } from "@/shared/pluralize";
import { useStepOverlay } from "@/views/runs/useStepOverlay";
import { MissingTargetsOverlay } from "./MissingTargetsOverlay";
import { getStateMarks, type PropertyResult, usePropertyResults } from "./results";
import { buildRunSettings, buildTraceQuery } from "./sweeps";

/** Overlays the current sweep towards the displayed result. */
export default function SweepStep(props: SolvedProps) {
  const { data, result } = usePropertyResults(props);
  if (!data) return null;
  if (!result) return <MissingTargetsOverlay solved={data.solved} />;
  return <ResultSweep solved={data.solved} result={result} />;
}

function ResultSweep({ solved, result }: { solved: Solved; result: PropertyResult }) {
  const [trace] = useOptionalResults([buildTraceQuery(solved, result)]);
  useStepRange(result.query.within ?? trace?.sweeps ?? Infinity);
  usePublishProperty(result.query.optimum ? result.property : null);
  const settings = { ...buildRunSettings(result), lookahead: false };
  const { optimum, measure } = result.query;
  const describeSweep = (sweep: number) =>
    measure === "probability"
      ? `Sweep ${sweep} (at most ${pluralize(sweep, "step")}). ${result.caption}`
      : `Sweep ${sweep}. ${result.caption}`;
  const currentSweep = useView((view) => view.sweep ?? 0);
  useStepOverlay(solved, currentSweep, {
    settings: { ...settings, caption: result.caption },
    async fetchBatch(batch, signal) {
      // A policy is reduced to its Markov chain, which has no actions.
      const body = { ...batch, ...settings, q: batch.q && optimum !== null };
      const { steps } = await readResponseBody(api.POST("/api/steps/", { body, signal }));
      return {
        steps: steps.map((step, index) => ({
          ...step,
          ...(!optimum && { actions: {} }),
          caption: describeSweep(batch.first + index),
          marks: getStateMarks(result),
        })),
      };
    },
  });
  return null;
}
