/** The panel, summary and overlay of the discount thresholds. */

import { setDiscountValue } from "@/session/editor";
import type { SolvedProps } from "@/session/registry";
import { useResult } from "@/session/results/useResult";
import { type Session, useSession } from "@/session/session";
import { setValueSource } from "@/session/view/view";
import { Chart } from "@/shared/charts/Chart";
import { clamp } from "@/shared/clamp";
import { Section } from "@/shared/Section";
import { SolutionOverlay } from "@/views/analyses/SolutionOverlay";
import { ThresholdList } from "@/views/thresholds/ThresholdList";
import { MAX_MARKS } from "@/views/thresholds/thresholds";
import { toThresholdSet, useDiscountSweepQuery } from "./thresholds";
import { thresholdsViewState } from "./viewState";

function ThresholdsPanel({ solved }: SolvedProps) {
  return <ThresholdResults solved={solved} initialCount={MAX_MARKS} />;
}

function ThresholdResults({
  solved,
  initialCount,
}: Pick<SolvedProps, "solved"> & { initialCount: number }) {
  const session = useSession();
  const { data, error } = useResult(useDiscountSweepQuery(solved.request, { charts: true }, 300));
  const isScaled = thresholdsViewState.useState((view) => view.isScaled);
  const scaleCheckbox = (
    <label className="check" title="Stays bounded near 1, where it is the average reward per step">
      <input
        type="checkbox"
        checked={isScaled}
        onChange={() => thresholdsViewState.set(session, { isScaled: !isScaled })}
      />
      times (1 − γ)
    </label>
  );
  return (
    <>
      <Section title="Optimal values against γ" aside={scaleCheckbox}>
        <Chart
          label="Optimal values against the discount"
          figure={data?.charts[isScaled ? "scaled" : "values"]}
          error={error}
          cursor={solved.solution.weights?.discount.value}
          onSelectX={(x) =>
            showOptimalAtDiscount(session, String(Math.round(100 * clamp(x, 0, 1)) / 100))
          }
        />
      </Section>
      {data && (
        <ThresholdList
          solved={solved}
          set={toThresholdSet(data)}
          initialCount={initialCount}
          onSelect={(literal) => showOptimalAtDiscount(session, literal)}
        />
      )}
    </>
  );
}

function showOptimalAtDiscount(session: Session, discountText: string): void {
  setValueSource(session, "optimal");
  setDiscountValue(session, discountText);
}

function ThresholdsSummary({ solved }: SolvedProps) {
  return <ThresholdResults solved={solved} initialCount={2} />;
}

function ThresholdsOverlay({ solved }: SolvedProps) {
  return <SolutionOverlay solved={solved} valueSource="optimal" title="As γ varies" />;
}

export default { Panel: ThresholdsPanel, Summary: ThresholdsSummary, Overlay: ThresholdsOverlay };
