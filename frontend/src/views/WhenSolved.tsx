import { type ComponentType, useDeferredValue } from "react";
import type { SolvedProps } from "@/session/registry";
import { ResultBoundary } from "@/session/results/ResultBoundary";
import { isSolved, useSolver } from "@/session/results/solver";
import { useView } from "@/session/view/view";
import { useHasHiddenValues } from "@/session/visibility";
import { Problems } from "./Diagnostics";

/** Renders `Results` if the model is solved, otherwise its problems. Memoise `Results`. */
export function WhenSolved({ Results }: { Results: ComponentType<SolvedProps> }) {
  // Deferred, so that the values on the canvas render first.
  const result = useDeferredValue(useSolver((solver) => solver.result));
  const valueSource = useDeferredValue(useView((view) => view.valueSource));
  const hasHiddenValues = useHasHiddenValues();
  if (!result) return null;
  if (hasHiddenValues && isSolved(result)) {
    return <p className="callout">Equations and charts wait until all values are revealed.</p>;
  }
  return (
    <ResultBoundary className="results">
      {isSolved(result) ? (
        <Results solved={result} valueSource={valueSource} />
      ) : (
        <Problems result={result} />
      )}
    </ResultBoundary>
  );
}
