import { memo } from "react";
import { getModelKind, hasListedTransitions, hasTransitions } from "@/document/generators";
import { hasRewards } from "@/document/markovChain";
import { getDefaultAlgorithm } from "@/session/methods";
import type { SolvedProps } from "@/session/registry";
import { OnScreenBoundary } from "@/session/results/ResultBoundary";
import { Notes } from "@/views/Diagnostics";
import { ValuesChart } from "@/views/runs/RunCharts";
import { LinearSystem } from "./LinearSystem";
import { PolicyActions } from "./PolicyActions";
import { SelectedEquation } from "./SelectedEquation";

export default memo(function ValueResults({ solved, valueSource }: SolvedProps) {
  const notes = solved.solution.notes.filter(({ about = valueSource }) => about === valueSource);
  const { drawing } = solved.request;
  // Without rewards, every sweep is 0.
  const hasSweeps =
    hasTransitions(drawing) && (getModelKind(drawing) !== "graph" || hasRewards(drawing));
  return (
    <>
      <SelectedEquation solved={solved} valueSource={valueSource} />
      <PolicyActions solved={solved} valueSource={valueSource} />
      <Notes solved={solved} notes={notes} />
      {hasTransitions(drawing) && hasListedTransitions(drawing) && (
        <OnScreenBoundary>
          <LinearSystem solved={solved} valueSource={valueSource} />
        </OnScreenBoundary>
      )}
      {hasSweeps && (
        <OnScreenBoundary>
          <ValuesChart solved={solved} algorithm={getDefaultAlgorithm(valueSource)} />
        </OnScreenBoundary>
      )}
    </>
  );
});
