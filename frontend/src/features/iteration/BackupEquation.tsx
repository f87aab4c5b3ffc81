import "./iteration.css";
import type { Equation } from "@/api/types";
import type { Solved } from "@/session/results/solver";
import { WorkedEquation } from "@/views/equations/WorkedEquation";
import { useZoomToFit } from "@/views/shell/useZoomToFit";

interface Props {
  solved: Solved;
  /** Undefined at the start of the run. */
  equation: Equation | undefined;
  /** The 1-based index of the backup within the run. */
  index: number;
  inPlace: boolean;
}

/**
 * The derivation of one backup. Its height is fixed, so the viewport is refitted only on mount and
 * unmount.
 */
export function BackupEquation({ solved, equation, index, inPlace }: Props) {
  useZoomToFit();
  return (
    <div className="card backup-equation">
      {equation ? (
        <WorkedEquation
          equation={equation}
          drawing={solved.request.drawing}
          sweep={Math.ceil(index / solved.solution.states.length)}
          inPlace={inPlace}
        />
      ) : (
        <p className="muted">Each step backs up one state, and its equation appears here.</p>
      )}
    </div>
  );
}
