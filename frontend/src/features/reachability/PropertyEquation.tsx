import { useEditor } from "@/session/editor";
import { getAlgorithmId } from "@/session/methods";
import type { SolvedProps } from "@/session/registry";
import { getOwn } from "@/session/results/elementResults";
import { OnScreenBoundary } from "@/session/results/ResultBoundary";
import type { Solved } from "@/session/results/solver";
import { useView } from "@/session/view/view";
import { Section } from "@/shared/Section";
import { useEquation } from "@/views/equations/requests";
import { getUnnamedAction, WorkedEquation } from "@/views/equations/WorkedEquation";
import { useBackupEquation } from "@/views/runs/useBackupEquation";
import { getNumbers, type PropertyResult, usePropertyResults } from "./results";
import { getSelectedNames } from "./stateSets";
import { buildRunSettings } from "./sweeps";
import { REACHABILITY_ID } from "./viewState";

interface Props {
  readonly solved: Solved;
  readonly result: PropertyResult;
  readonly state: string;
}

/** The equation of the one selected state, for the displayed result or for the current sweep. */
export function PropertyEquation(props: SolvedProps) {
  const { data, result } = usePropertyResults(props);
  const state = useEditor((editor) =>
    editor.selection.size === 1 ? getSelectedNames(editor)[0] : undefined,
  );
  const sweep = useView((view) => (getAlgorithmId(view) === REACHABILITY_ID ? view.sweep : null));
  if (!data || !result || state === undefined || !result.states.includes(state)) return null;
  // In the reduction such a state has a self-loop instead of its transitions. A note explains it.
  if (getOwn(getNumbers(result), state) === "inf") return null;
  const equationProps = { solved: data.solved, result, state };
  // A typed bound is reduced to a copy of the states for each step, which shifts the backups.
  const isUnrolled = typeof result.property === "string" && result.query.within !== null;
  if (sweep === 0 || (sweep !== null && isUnrolled)) return null;
  return (
    <OnScreenBoundary>
      {sweep === null ? (
        <ExactEquation {...equationProps} />
      ) : (
        <SweepEquation {...equationProps} sweep={sweep} />
      )}
    </OnScreenBoundary>
  );
}

function ExactEquation({ solved, result: { property, query }, state }: Props) {
  const valueSource = query.optimum ? "optimal" : "policy";
  const { data, error } = useEquation({ solved, valueSource, state, property });
  if (!data) return error && <p className="muted">{error.message}</p>;
  return (
    <Section title="Equation" aside="with γ = 1">
      <WorkedEquation {...data} action={getUnnamedAction(data.equation)} />
    </Section>
  );
}

function SweepEquation({ solved, result, state, sweep }: Props & { sweep: number }) {
  const backup = {
    sweep,
    stateIndex: result.states.indexOf(state),
    stateCount: result.states.length,
  };
  const { data, error } = useBackupEquation(solved, buildRunSettings(result), backup);
  if (!data) return error && <p className="muted">{error.message}</p>;
  return (
    <Section title="Backup" aside="with γ = 1">
      <WorkedEquation {...data} action={getUnnamedAction(data.equation)} />
    </Section>
  );
}
