import { lazy } from "react";
import type { Feature } from "@/session/registry";

const feature: Feature = {
  algorithms: [
    {
      id: "backward_induction",
      label: "Finite horizon",
      tab: "iterate",
      valueSource: "optimal",
      highlightsGreedyActions: true,
      Panel: lazy(() => import("./HorizonPanel")),
      Step: lazy(() => import("./HorizonStep")),
    },
  ],
};

export default feature;
