/** The panel, summary and overlay of the gain and bias. */

import "./averageReward.css";
import type { ReactNode } from "react";
import { CommandButton } from "@/session/controls/CommandButton";
import type { SolvedProps } from "@/session/registry";
import type { Solved } from "@/session/results/solver";
import { type Session, useSession } from "@/session/session";
import { showTab } from "@/session/view/view";
import { formatErrorBound } from "@/shared/numbers";
import { Section } from "@/shared/Section";
import { ColumnPicker } from "@/views/analyses/ColumnPicker";
import { ColumnTable } from "@/views/analyses/ColumnTable";
import { type Column, POLICY_LABELS, useColumnOverlay } from "@/views/analyses/columns";
import { NumberStylePicker } from "@/views/analyses/NumberStylePicker";
import { ResultPlaceholder } from "@/views/analyses/ResultPlaceholder";
import { Notes } from "@/views/Diagnostics";
import { Formula } from "@/views/equations/Formula";
import { useAverageReward } from "./averageReward";
import { startRelativeIteration } from "./stepping";

const TOTAL_REWARD_TEX = "\\text{total of } n \\text{ steps} \\approx n\\,g + h";

function AverageRewardPanel(props: SolvedProps) {
  const session = useSession();
  return (
    <>
      <AverageRewardResults {...props}>
        {(columns, solved) => <ColumnTable label="Gain and bias" {...{ solved, columns }} />}
      </AverageRewardResults>
      <p className="muted">γ plays no part. A terminal state has gain 0.</p>
      <div className="row">
        <button
          type="button"
          className="button outlined"
          onClick={() => showRelativeIteration(session)}
        >
          Relative value iteration
        </button>
        <CommandButton id="average-program" text="As a linear program" className="outlined" />
      </div>
      <NumberStylePicker />
    </>
  );
}

function showRelativeIteration(session: Session): void {
  startRelativeIteration(session);
  showTab(session, "iterate");
}

function AverageRewardSummary(props: SolvedProps) {
  return (
    <AverageRewardResults {...props}>
      {(columns) => <ColumnPicker columns={columns} />}
    </AverageRewardResults>
  );
}

function AverageRewardOverlay({ solved, valueSource }: SolvedProps) {
  const { data } = useAverageReward(solved, valueSource);
  useColumnOverlay(data?.solved, data?.columns);
  return null;
}

interface ResultsProps extends SolvedProps {
  /** Renders the columns, as a table or as a picker. */
  children: (columns: readonly Column[], solved: Solved) => ReactNode;
}

/** The gain and bias results that the panel and the summary share. */
function AverageRewardResults({ solved, valueSource, children }: ResultsProps) {
  const { data, error } = useAverageReward(solved, valueSource);
  if (!data) return <ResultPlaceholder error={error} />;
  const { summary, error_bound, equations, notes } = data.average;
  return (
    <Section title="Gain and bias" aside={POLICY_LABELS[data.valueSource]}>
      <p className="callout">{summary}</p>
      {children(data.columns, data.solved)}
      {error_bound > 0 && (
        <p className="muted">
          Computed in floating point, to within {formatErrorBound(error_bound)}.
        </p>
      )}
      <Notes solved={data.solved} notes={notes} />
      <figure className="average-equations" aria-label="Equations">
        {[...equations, TOTAL_REWARD_TEX].map((tex) => (
          <Formula key={tex} tex={tex} />
        ))}
      </figure>
    </Section>
  );
}

export default {
  Panel: AverageRewardPanel,
  Summary: AverageRewardSummary,
  Overlay: AverageRewardOverlay,
};
