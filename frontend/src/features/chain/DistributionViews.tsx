/** The panel, step and projected chart of a Markov chain's distribution after t steps. */

import "./chain.css";
import { useEffect, useMemo } from "react";
import type { SolvedProps } from "@/session/registry";
import { useShowOverlay } from "@/session/results/overlay";
import { useSession } from "@/session/session";
import { useStepRange } from "@/session/stepping";
import { buildColumnOverlay } from "@/views/analyses/columns";
import { NumberStylePicker } from "@/views/analyses/NumberStylePicker";
import { ResultPlaceholder } from "@/views/analyses/ResultPlaceholder";
import { buildDistributionColumn, useChain } from "./chain";
import { DistributionChart, DistributionSection } from "./DistributionSections";
import { chainViewState, useTime } from "./viewState";

export function DistributionPanel({ solved, valueSource }: SolvedProps) {
  const { data, error } = useChain(solved, valueSource);
  return (
    <>
      <DistributionSection result={data} error={error} />
      <NumberStylePicker />
    </>
  );
}

export function ProjectedChart({ solved, valueSource }: SolvedProps) {
  const { data, error } = useChain(solved, valueSource);
  return data ? <DistributionChart result={data} /> : <ResultPlaceholder error={error} />;
}

export function DistributionStep({ solved, valueSource }: SolvedProps) {
  const session = useSession();
  const time = useTime();
  const { data } = useChain(solved, valueSource);
  useStepRange(data?.chain.most_steps);
  // The panel stays at this time once stepping ends.
  useEffect(() => chainViewState.set(session, { time }), [session, time]);
  useShowOverlay(
    useMemo(
      () => (data ? buildColumnOverlay(data.solved, buildDistributionColumn(data)) : null),
      [data],
    ),
  );
  return null;
}
