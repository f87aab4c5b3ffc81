import { isMarkovChain } from "@/document/markovChain";
import { getDrawing } from "@/session/editor";
import { showColumn, useAlgorithm } from "@/session/methods";
import type { Session } from "@/session/session";
import { COUNT_CODEC, defineViewState, STATE_NAME_CODEC } from "@/session/view/state";
import { useView, viewState } from "@/session/view/view";

export const ANALYSIS_ID = "chain";
export const ALGORITHM_ID = "distribution";

interface ChainView {
  /** The number of steps from the start at which the distribution is computed. */
  readonly time: number;
  /** The n of Pⁿ. */
  readonly exponent: number;
  /** The state whose first-passage system is written out; null for the first one. */
  readonly target: string | null;
}

const chainFields = defineViewState<ChainView>({
  time: { parameter: "t", defaultValue: 0, scope: "session", ...COUNT_CODEC },
  exponent: { parameter: "power", defaultValue: 1, scope: "drawing", ...COUNT_CODEC },
  target: {
    parameter: "passage",
    defaultValue: null,
    scope: "drawing",
    ...STATE_NAME_CODEC,
  },
});

/** By column id: the tab that has its table, if the model is itself a Markov chain. */
const COLUMN_TABS = new Map<string | null, string>([
  ["distribution", "iterate"],
  ["long-run", "values"],
]);

/** A link to a distribution in the Analyse tab opens the tab that has that distribution. */
export const chainViewState: typeof chainFields = {
  ...chainFields,
  decode(session, query, resetScopes) {
    chainFields.decode(session, query, resetScopes);
    const isAnalysisLink = query.get("tab") === "analyse" && query.get("analysis") === ANALYSIS_ID;
    const tab = COLUMN_TABS.get(query.get("column"));
    if (isAnalysisLink && tab && isMarkovChain(getDrawing(session)))
      viewState.set(session, { tab });
  },
};

/** Returns the t of the displayed distribution, which is the step while the chain is stepped. */
export function useTime(): number {
  const isSelected = useAlgorithm().id === ALGORITHM_ID;
  const step = useView((view) => (isSelected ? view.sweep : null));
  const time = chainViewState.useState((view) => view.time);
  return step ?? time;
}

/** Overlays the chain's distribution after `time` steps. */
export function showDistributionAt(session: Session, time: number): void {
  chainViewState.set(session, { time });
  const isChain = isMarkovChain(getDrawing(session));
  showColumn(session, isChain ? null : "distribution");
  if (isChain) viewState.set(session, { algorithm: null, sweep: time });
}

/** Handles a clicker's keys. In a Markov chain, the stationary distribution precedes t = 0. */
export function stepDistribution(session: Session, direction: 1 | -1): void {
  const { sweep, column } = viewState.get(session);
  const isChain = isMarkovChain(getDrawing(session));
  const isStationary = isChain && column !== "distribution";
  const time = (sweep ?? (isStationary ? -1 : chainViewState.get(session).time)) + direction;
  if (time < 0 && isChain) showColumn(session, null);
  else showDistributionAt(session, Math.max(0, time));
}
