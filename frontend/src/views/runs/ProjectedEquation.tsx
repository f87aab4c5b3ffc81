import { findEnclosingAction, findEnclosingState } from "@/document/drawing";
import { hasListedTransitions } from "@/document/generators";
import { useEditor } from "@/session/editor";
import { getAlgorithmId } from "@/session/methods";
import type { SolvedProps } from "@/session/registry";
import { ResultBoundary } from "@/session/results/ResultBoundary";
import { useView } from "@/session/view/view";
import { useEquation } from "../equations/requests";
import { getUnnamedAction, WorkedEquation } from "../equations/WorkedEquation";
import { isSweepAlgorithm, useRunParameters } from "./run";
import { useBackupEquation } from "./useBackupEquation";

/**
 * The Bellman equation of the selected state, or else of the first state with actions, at the exact
 * values or in the current sweep. It renders nothing for single backups, whose `Step` has its own.
 */
export function ProjectedEquation(props: SolvedProps) {
  return (
    <ResultBoundary>
      <StateEquation {...props} />
    </ResultBoundary>
  );
}

function StateEquation({ solved, valueSource }: SolvedProps) {
  const [id = ""] = useEditor((editor) => editor.selection);
  const sweep = useView((view) => view.sweep);
  const byBackup = useView((view) => view.byBackup);
  const selectedAlgorithm = useView(getAlgorithmId);
  const { algorithm } = useRunParameters(solved);
  const { drawing } = solved.request;
  const { states, actions } = drawing;
  const isListed = hasListedTransitions(drawing);
  const action = findEnclosingAction(drawing, id);
  const state =
    findEnclosingState(drawing, id) ??
    states.find(({ id, terminal }) =>
      isListed ? actions.some(({ state }) => state === id) : !terminal,
    );
  if (!state) return null;
  if (sweep === null) {
    return <ExactEquation {...{ solved, valueSource }} state={state.name} action={action?.name} />;
  }
  if (byBackup || selectedAlgorithm !== algorithm || !isSweepAlgorithm(algorithm)) return null;
  if (sweep === 0) return <p className="muted">Each step backs up every state once.</p>;
  return <SweepEquation solved={solved} sweep={sweep} stateIndex={states.indexOf(state)} />;
}

function ExactEquation({ action, ...request }: SolvedProps & { state: string; action?: string }) {
  const { data, error } = useEquation(request);
  if (error) return <p className="muted">{error.message}</p>;
  if (!data) return null;
  const selectedAction = data.equation.state === request.state ? action : undefined;
  return <WorkedEquation {...data} action={selectedAction ?? getUnnamedAction(data.equation)} />;
}

function SweepEquation({
  solved,
  sweep,
  stateIndex,
}: Pick<SolvedProps, "solved"> & Record<"sweep" | "stateIndex", number>) {
  const backup = { sweep, stateIndex, stateCount: solved.solution.states.length };
  const { data, error } = useBackupEquation(solved, useRunParameters(solved), backup);
  if (error) return <p className="muted">{error.message}</p>;
  return data && <WorkedEquation {...data} action={getUnnamedAction(data.equation)} />;
}
