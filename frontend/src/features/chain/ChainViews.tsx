/** The panel, summary and overlay of a Markov chain. */

import "./chain.css";
import { useMemo } from "react";
import { isMarkovChain } from "@/document/markovChain";
import { selectAnalysis } from "@/session/methods";
import type { SolvedProps } from "@/session/registry";
import { OnScreenBoundary } from "@/session/results/ResultBoundary";
import { type Session, useSession } from "@/session/session";
import { showTab, useView } from "@/session/view/view";
import { Section } from "@/shared/Section";
import { ColumnPicker } from "@/views/analyses/ColumnPicker";
import { POLICY_LABELS, toActionLists, useColumnOverlay } from "@/views/analyses/columns";
import { NumberStylePicker } from "@/views/analyses/NumberStylePicker";
import { ResultPlaceholder } from "@/views/analyses/ResultPlaceholder";
import { ClassList, ClassSections } from "./ClassSections";
import { buildChainColumns, useChain } from "./chain";
import { DistributionChart, DistributionSection, StationarySection } from "./DistributionSections";
import { FundamentalSection, PassageSection, PowerSection, WithMatrices } from "./MatrixSections";
import { ANALYSIS_ID } from "./viewState";

/**
 * A policy's chain has all its results in the Analyse tab. A model that is itself a chain has its
 * stationary distribution in the Values tab, and its distribution at t in the Iterate tab.
 */
function ChainPanel(props: SolvedProps) {
  const isAnalyseTab = useView(({ tab }) => tab === "analyse");
  if (!isAnalyseTab) return <StationaryPanel {...props} />;
  const isInduced = !isMarkovChain(props.solved.request.drawing);
  return (
    <>
      {isInduced && <p className="muted">The Markov chain {POLICY_LABELS[props.valueSource]}.</p>}
      <OnScreenBoundary>
        <ChainResults {...props} hasDistributions={isInduced} />
      </OnScreenBoundary>
      <WithMatrices {...props}>
        {(matrices) => (
          <>
            <FundamentalSection matrices={matrices} />
            {isInduced && <PowerSection matrices={matrices} />}
            <PassageSection matrices={matrices} />
          </>
        )}
      </WithMatrices>
      <NumberStylePicker />
    </>
  );
}

function ChainResults({ hasDistributions, ...props }: SolvedProps & { hasDistributions: boolean }) {
  const { data, error } = useChain(props.solved, props.valueSource);
  return (
    <>
      {hasDistributions && <DistributionSection result={data} error={error} />}
      {data && <ClassSections result={data} />}
      {!data && !hasDistributions && <ResultPlaceholder error={error} />}
    </>
  );
}

function StationaryPanel(props: SolvedProps) {
  const session = useSession();
  return (
    <>
      <OnScreenBoundary>
        <StationarySection {...props} />
      </OnScreenBoundary>
      <WithMatrices {...props}>{(matrices) => <PowerSection matrices={matrices} />}</WithMatrices>
      <div className="row">
        <button type="button" className="button outlined" onClick={() => showClasses(session)}>
          Classes, absorption and first passage
        </button>
      </div>
    </>
  );
}

function showClasses(session: Session): void {
  selectAnalysis(session, ANALYSIS_ID);
  showTab(session, "analyse");
}

function ChainSummary({ solved, valueSource }: SolvedProps) {
  const { data, error } = useChain(solved, valueSource);
  if (!data) return <DistributionSection result={data} error={error} />;
  const policyLabel = !isMarkovChain(solved.request.drawing) && POLICY_LABELS[valueSource];
  return (
    <Section title="The Markov chain" aside={policyLabel}>
      <ColumnPicker columns={buildChainColumns(data)} />
      <DistributionChart result={data} />
      <ClassList result={data} initialCount={3} />
    </Section>
  );
}

function ChainOverlay({ solved, valueSource }: SolvedProps) {
  const { data } = useChain(solved, valueSource);
  const columns = useMemo(() => {
    if (!data) return undefined;
    const { choice } = data.solved.solution.optimal;
    const actions = data.valueSource === "optimal" ? toActionLists(choice) : undefined;
    return buildChainColumns(data).map((column) => ({ ...column, actions }));
  }, [data]);
  useColumnOverlay(data?.solved, columns);
  return null;
}

export default { Panel: ChainPanel, Summary: ChainSummary, Overlay: ChainOverlay };
