import { createEnumCodec, defineViewState, TEXT_CODEC } from "@/session/view/state";

const CHART_TOPICS = ["run", "comparison", "contraction"] as const;

export type ChartTopic = (typeof CHART_TOPICS)[number];

interface IterationView {
  /** The text of v_0 for the second run of the contraction chart. "" means the upper bound. */
  readonly secondInitialValue: string;
  readonly chartTopic: ChartTopic;
}

export const iterationViewState = defineViewState<IterationView>({
  secondInitialValue: { parameter: "second", defaultValue: "", scope: "drawing", ...TEXT_CODEC },
  chartTopic: {
    parameter: "charts",
    defaultValue: "run",
    scope: "drawing",
    ...createEnumCodec(CHART_TOPICS),
  },
});
