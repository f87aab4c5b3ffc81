import {
  BOOLEAN_CODEC,
  COUNT_CODEC,
  createEnumCodec,
  defineViewState,
  TEXT_CODEC,
} from "@/session/view/state";

/** The settings of the sweeps in policy evaluation, value iteration and policy iteration. */
export interface SweepView {
  readonly order: "synchronous" | "in_place";
  /** Whether sweep k displays q_{k+1} and its greedy actions, instead of the q_k that gave v_k. */
  readonly lookahead: boolean;
  /** The number of sweeps per round of truncated policy iteration. */
  readonly depth: number;
  /** The text of v_0 for states that have no entry in `initialOverrides`. "" means 0. */
  readonly initialValue: string;
  /** The text of v_0, by state name. */
  readonly initialOverrides: Readonly<Record<string, string>>;
}

export const sweepViewState = defineViewState<SweepView>({
  order: {
    parameter: "order",
    defaultValue: "synchronous",
    scope: "drawing",
    ...createEnumCodec(["synchronous", "in_place"]),
  },
  lookahead: { parameter: "lookahead", defaultValue: false, scope: "drawing", ...BOOLEAN_CODEC },
  depth: {
    parameter: "depth",
    defaultValue: 3,
    scope: "drawing",
    parse: (text) => COUNT_CODEC.parse(text) || undefined,
  },
  initialValue: { parameter: "start", defaultValue: "", scope: "drawing", ...TEXT_CODEC },
  initialOverrides: {
    parameter: "starts",
    defaultValue: {},
    scope: "drawing",
    parse: (text) => Object.fromEntries(new URLSearchParams(text)),
    format: (overrides) => String(new URLSearchParams(overrides)),
    renameStates(overrides, newNames) {
      const takenNames = new Set(newNames.values());
      // The entry of a deleted state must not pass to a state that takes its name.
      const entries = Object.entries(overrides).filter(
        ([name]) => newNames.has(name) || !takenNames.has(name),
      );
      return Object.fromEntries(entries.map(([name, text]) => [newNames.get(name) ?? name, text]));
    },
  },
});
