import { lazy } from "react";
import type { Feature } from "@/session/registry";
import { createLazyViews } from "@/views/analyses/lazyViews";
import { ALGORITHM_ID, ANALYSIS_ID, chainViewState, stepDistribution } from "./viewState";

const createLazyView = (name: keyof typeof import("./DistributionViews")) =>
  lazy(async () => ({ default: (await import("./DistributionViews"))[name] }));

const feature: Feature = {
  viewStates: [chainViewState],
  analyses: [
    {
      id: ANALYSIS_ID,
      label: "Markov chain",
      defaultColumn: "distribution",
      chainColumn: "long-run",
      ...createLazyViews(() => import("./ChainViews")),
      step: stepDistribution,
    },
  ],
  algorithms: [
    {
      id: ALGORITHM_ID,
      label: "Distribution after t steps",
      tab: "iterate",
      isForChains: true,
      playLabel: "Play",
      Panel: createLazyView("DistributionPanel"),
      Step: createLazyView("DistributionStep"),
      Chart: createLazyView("ProjectedChart"),
    },
  ],
  slots: { chainMatrices: lazy(() => import("./ProjectedMatrices")) },
};

export default feature;
