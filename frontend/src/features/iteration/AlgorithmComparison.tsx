import { api, readResponseBody } from "@/api/client";
import type { Solved } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";
import { Chart } from "@/shared/charts/Chart";
import { Section } from "@/shared/Section";
import { CHART_DEBOUNCE_MS, type RunParameters, useRunParameters } from "@/views/runs/run";
import { SummaryList } from "@/views/runs/SummaryList";

export function AlgorithmComparison({ solved }: { solved: Solved }) {
  const { data, error } = useComparison(solved, useRunParameters(solved));
  return (
    <Section title="Convergence to v*" aside="the largest error">
      <Chart label="The error of each algorithm" figure={data?.chart} error={error} />
      <SummaryList runs={data?.runs} />
      <p className="muted">
        Iterations differ in cost: one sweep, a round of several, or solving for a policy’s exact
        values. A dotted drop is an error that becomes exactly 0.
      </p>
    </Section>
  );
}

function useComparison({ request }: Solved, { depth, initial }: RunParameters) {
  return useResult({
    name: "compare",
    request,
    settings: { depth, initial },
    debounceMs: CHART_DEBOUNCE_MS,
    fetch: (body, signal) => readResponseBody(api.POST("/api/compare/", { body, signal })),
  });
}
