import "./analysis.css";
import { type ComponentType, memo, useMemo } from "react";
import type { SolvedProps } from "@/session/registry";
import { LazyBoundary } from "@/shared/LazyBoundary";
import { WhenSolved } from "../WhenSolved";

/** Renders an analysis's panel or summary once the model is solved and no value is hidden. */
export function AnalysisResults({ component }: { component: ComponentType<SolvedProps> }) {
  const Results = useMemo(() => memo(component), [component]);
  return (
    <LazyBoundary contentName="This analysis">
      <WhenSolved Results={Results} />
    </LazyBoundary>
  );
}
