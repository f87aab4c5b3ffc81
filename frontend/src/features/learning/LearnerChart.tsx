import type { SolvedProps } from "@/session/registry";
import type { Solved } from "@/session/results/solver";
import { useStepCursor } from "@/views/runs/useStepCursor";
import { SelectedCurve } from "@/views/sampling/Curves";
import { useLearningRuns } from "./requests";

export default function LearnerChart({ solved }: SolvedProps) {
  return <SelectedCurve {...useCurves(solved)} />;
}

/**
 * Returns the learning curves' props, which mark the current episode and select another on click.
 */
export function useCurves(solved: Solved) {
  const { data } = useLearningRuns(solved);
  const cursorProps = useStepCursor();
  // If no exact value is finite, the error is undefined; a note from the server explains this.
  const hasErrorCurve = data?.runs.some(({ error }) => error !== "undefined");
  const charts = hasErrorCurve ? data?.charts : { ...data?.charts, error: undefined };
  return { charts, ...cursorProps };
}
