import { useShallow } from "zustand/react/shallow";
import { useEditor } from "@/session/editor";
import { getAlgorithmId } from "@/session/methods";
import { getEntry } from "@/session/registry";
import type { Solved } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";
import { useSession } from "@/session/session";
import { getStepIndex, showSweep } from "@/session/stepping";
import { useView, viewState } from "@/session/view/view";
import { Chart } from "@/shared/charts/Chart";
import { Section } from "@/shared/Section";
import { Notes } from "../Diagnostics";
import { buildTraceQuery, type TracedAlgorithm, useRunParameters, useStepsPerSweep } from "./run";

/** A model with at most this many states charts all of them, regardless of the selection. */
const MAX_CHARTED_STATES = 12;

interface Props {
  solved: Solved;
  algorithm: TracedAlgorithm;
}

export function ValuesChart({ solved, algorithm }: Props) {
  const session = useSession();
  const { data, error } = useCharts(solved, algorithm);
  return (
    <Section
      title={getEntry(session.registry.algorithms, algorithm).label}
      aside="dashed: the exact values"
    >
      <Chart
        label="Each state’s value, sweep by sweep"
        figure={data?.charts.values}
        error={error}
        {...useSweepCursor(solved, algorithm)}
      />
    </Section>
  );
}

export function ErrorChart({ solved, algorithm }: Props) {
  const { data, error } = useCharts(solved, algorithm);
  const cursorProps = useSweepCursor(solved, algorithm);
  if (error) return null;
  return (
    <Section title="Error" aside="the largest over all states">
      <Chart label="The error, sweep by sweep" figure={data?.charts.error} {...cursorProps} />
      {data?.converged && <p className="callout">{data.summary}</p>}
      {data && <Notes solved={solved} notes={data.notes} />}
    </Section>
  );
}

/** Returns chart props that mark the current step of `algorithm` and select a sweep on click. */
export function useSweepCursor(solved: Solved, algorithm: TracedAlgorithm) {
  const session = useSession();
  const stepsPerSweep = useStepsPerSweep(solved, useRunParameters(solved, algorithm));
  const cursor = useView((view) => {
    if (view.sweep === null || getAlgorithmId(view) !== algorithm) return null;
    return getStepIndex(view, stepsPerSweep) / stepsPerSweep;
  });
  function handleSelectX(sweep: number) {
    if (getAlgorithmId(viewState.get(session)) !== algorithm) viewState.set(session, { algorithm });
    showSweep(session, sweep);
  }
  return { cursor, onSelectX: handleSelectX };
}

function useCharts(solved: Solved, algorithm: TracedAlgorithm) {
  const chartedNames = useEditor(
    useShallow(({ drawing: { states }, selection }) => {
      const selectedStates =
        states.length > MAX_CHARTED_STATES ? states.filter(({ id }) => selection.has(id)) : [];
      return selectedStates.slice(0, MAX_CHARTED_STATES).map(({ name }) => name);
    }),
  );
  return useResult(buildTraceQuery(solved, useRunParameters(solved, algorithm), chartedNames));
}
