import type { SolvedProps } from "@/session/registry";
import { Chart } from "@/shared/charts/Chart";
import { Section } from "@/shared/Section";
import { useStepCursor } from "@/views/runs/useStepCursor";
import { formatGainBounds, useRelativeIteration } from "./useRelativeIteration";

export default function BoundsChart({ solved }: SolvedProps) {
  const { data: run, error } = useRelativeIteration(solved);
  const cursorProps = useStepCursor();
  const bounds = run && formatGainBounds(run, cursorProps.cursor);
  const aside = bounds && `sweep ${bounds.row}: ${bounds.lowerText} ≤ gain ≤ ${bounds.upperText}`;
  return (
    <Section title="Bounds" aside={aside}>
      <Chart
        label="The bounds on the gain, sweep by sweep"
        figure={run?.charts.bounds}
        error={error}
        {...cursorProps}
      />
    </Section>
  );
}
