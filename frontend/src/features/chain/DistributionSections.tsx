/** The distribution after t steps, and the stationary distribution. */

import { isMarkovChain } from "@/document/markovChain";
import { Name } from "@/scene/Name";
import type { SolvedProps } from "@/session/registry";
import { useSession } from "@/session/session";
import { Chart } from "@/shared/charts/Chart";
import { clamp } from "@/shared/clamp";
import { Section } from "@/shared/Section";
import { ColumnTable } from "@/views/analyses/ColumnTable";
import { ResultPlaceholder } from "@/views/analyses/ResultPlaceholder";
import { CountStepper } from "./CountStepper";
import {
  buildDistributionColumn,
  buildStationaryColumn,
  type ChainResult,
  useChain,
} from "./chain";
import { LinearSystemDetails } from "./LinearSystemDetails";
import { showDistributionAt, useTime } from "./viewState";

const TIME_LABELS = {
  field: "Steps from the start",
  decrement: "One step earlier",
  increment: "One step later",
};

interface DistributionProps {
  result: ChainResult | undefined;
  error: Error | null;
}

/** The field for t stays while there is no `result`, since t may be why the request was rejected. */
export function DistributionSection({ result, error }: DistributionProps) {
  const session = useSession();
  const timeStepper = (
    <CountStepper
      symbol="t"
      labels={TIME_LABELS}
      count={useTime()}
      maxCount={result?.chain.most_steps}
      onChange={(time) => showDistributionAt(session, time)}
    />
  );
  return (
    <Section title="Distribution after t steps" aside={timeStepper}>
      {result ? <Distributions result={result} /> : <ResultPlaceholder error={error} />}
    </Section>
  );
}

function Distributions({ result }: { result: ChainResult }) {
  const { solved } = result;
  const isInduced = !isMarkovChain(solved.request.drawing);
  const columns = [buildDistributionColumn(result)];
  if (isInduced) columns.push(buildStationaryColumn(result));
  return (
    <>
      <DistributionChart result={result} />
      <ColumnTable label="Distributions" solved={solved} columns={columns} />
      {isInduced ? (
        <StationaryExplanation result={result} />
      ) : (
        <p className="muted">The dashed lines are the stationary distribution.</p>
      )}
    </>
  );
}

export function DistributionChart({ result: { chain, steps } }: { result: ChainResult }) {
  const session = useSession();
  return (
    <Chart
      label="The distribution, step by step"
      figure={chain.charts.distribution}
      cursor={steps}
      onSelectX={(x) => showDistributionAt(session, clamp(Math.round(x), 0, chain.most_steps))}
    />
  );
}

export function StationarySection({ solved, valueSource }: SolvedProps) {
  const { data, error } = useChain(solved, valueSource);
  // The stationary distribution shares its request with the one at t, which may be out of range.
  if (error) return <DistributionSection result={undefined} error={error} />;
  if (!data) return <ResultPlaceholder error={null} />;
  return (
    <Section title="Stationary distribution" aside="π = πP">
      <ColumnTable
        label="Stationary distribution"
        solved={data.solved}
        columns={[buildStationaryColumn(data)]}
      />
      <StationaryExplanation result={data} />
    </Section>
  );
}

function StationaryExplanation({ result }: { result: ChainResult }) {
  return (
    <>
      <p className="callout">
        <Name name={result.chain.summary} />
      </p>
      <LinearSystemDetails systemId="stationary" />
    </>
  );
}
