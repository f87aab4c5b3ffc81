import type { SolvedProps } from "@/session/registry";
import type { Solved } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";
import { Chart } from "@/shared/charts/Chart";
import { Section } from "@/shared/Section";
import { Notes } from "@/views/Diagnostics";
import { useStepCursor } from "@/views/runs/useStepCursor";
import { MISSING_TARGETS_HINT } from "./MissingTargetsOverlay";
import { type PropertyResult, usePropertyResults } from "./results";
import { buildTraceQuery } from "./sweeps";

/** Charts the sweeps towards the displayed result. */
export default function SweepChart(props: SolvedProps) {
  const { data, error, result } = usePropertyResults(props);
  if (error) return <p className="callout">{error.message}</p>;
  if (!data) return null;
  if (!result) return <p className="muted">{MISSING_TARGETS_HINT}</p>;
  return <TraceSection solved={data.solved} result={result} />;
}

function TraceSection({ solved, result }: { solved: Solved; result: PropertyResult }) {
  const { data, error } = useResult(buildTraceQuery(solved, result));
  return (
    <Section title={result.caption}>
      <Chart
        label="Each state’s value, sweep by sweep"
        figure={data?.charts.values}
        error={error}
        {...useStepCursor()}
      />
      {/* The notes compare with the limit of the sweeps, which a bound stops short of. */}
      {data && result.query.within === null && <Notes solved={solved} notes={data.notes} />}
    </Section>
  );
}
