import { OnScreenBoundary } from "@/session/results/ResultBoundary";
import { OptionButtons } from "@/shared/OptionButtons";
import "./iteration.css";
import { memo } from "react";
import type { SolvedProps } from "@/session/registry";
import { hasChoices } from "@/session/results/elementResults";
import { useSession } from "@/session/session";
import { ErrorChart, ValuesChart } from "@/views/runs/RunCharts";
import { isSweepAlgorithm, useRunParameters } from "@/views/runs/run";
import { AlgorithmComparison } from "./AlgorithmComparison";
import { Contraction } from "./Contraction";
import { RunSettings } from "./RunSettings";
import { type ChartTopic, iterationViewState } from "./viewState";

export default memo(function TracePanel({ solved }: SolvedProps) {
  const session = useSession();
  const run = useRunParameters(solved);
  const requestedTopic = iterationViewState.useState((view) => view.chartTopic);
  const topics: [ChartTopic, string][] = [["run", "This run"]];
  if (hasChoices(solved.request.drawing)) topics.push(["comparison", "Compare"]);
  if (isSweepAlgorithm(run.algorithm)) topics.push(["contraction", "Why it converges"]);
  const activeTopic = topics.some(([topic]) => topic === requestedTopic) ? requestedTopic : "run";
  return (
    <>
      <RunSettings solved={solved} algorithm={run.algorithm} />
      <fieldset className="bar-group run-topics" aria-label="Charts">
        <OptionButtons
          options={topics}
          value={activeTopic}
          onChange={(chartTopic) => iterationViewState.set(session, { chartTopic })}
        />
      </fieldset>
      <OnScreenBoundary>
        {activeTopic === "run" && <ValuesChart solved={solved} algorithm={run.algorithm} />}
        {activeTopic === "run" && <ErrorChart solved={solved} algorithm={run.algorithm} />}
        {activeTopic === "comparison" && <AlgorithmComparison solved={solved} />}
        {activeTopic === "contraction" && <Contraction solved={solved} />}
      </OnScreenBoundary>
    </>
  );
});
