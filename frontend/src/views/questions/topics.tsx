/** How each built-in topic is offered and laid out. The server words its question. */

import type { ReactNode } from "react";
import { isMarkovChain } from "@/document/markovChain";
import type { Drawing } from "@/document/types";
import { getOwn } from "@/session/results/elementResults";
import { PolicyMatrixSymbol, ValueSymbol } from "@/shared/Symbols";
import type { BuiltInTopic, Topic } from "./worksheet";

/** The counts of an exercise that topics depend on, by their key in the document. */
export const COUNT_SETTINGS = {
  sweeps: { label: "Sweeps, k", max: 50 },
  improvements: { label: "Rounds of policy iteration", max: 10 },
  stages: { label: "Decisions in the horizon", max: 50 },
  steps: { label: "Steps of the chain", max: 50 },
} as const;

export type CountSetting = keyof typeof COUNT_SETTINGS;

interface TopicDefinition {
  readonly label: string;
  /** The heading of a collapsed group. A topic without one is always visible. */
  readonly group?: "Policy iteration and horizons" | "The Markov chain";
  readonly renderSymbol?: (sweeps: number | null) => ReactNode;
  /** The topic is redundant unless some state has more than one action. */
  readonly needsChoices?: boolean;
  readonly count?: CountSetting;
  /** Whether every row has the same columns. */
  readonly isMatrix?: boolean;
}

const renderSweepSymbol = (sweeps: number | null) => (
  <span className="math">
    <var>v</var>
    <sub>{sweeps ?? <var>k</var>}</sub>
  </span>
);

const PLANNING = { group: "Policy iteration and horizons" } as const;
const CHAIN = { group: "The Markov chain" } as const;

export const TOPICS: Readonly<Record<BuiltInTopic, TopicDefinition>> = {
  P_pi: {
    label: "Transition matrix",
    renderSymbol: () => <PolicyMatrixSymbol letter="P" />,
    isMatrix: true,
  },
  R_pi: { label: "Expected rewards", renderSymbol: () => <PolicyMatrixSymbol letter="R" /> },
  evaluation_sweeps: {
    label: "Policy evaluation",
    renderSymbol: renderSweepSymbol,
    count: "sweeps",
  },
  v_pi: {
    label: "Values of the policy",
    renderSymbol: () => <ValueSymbol letter="v" valueSource="policy" />,
  },
  q_pi: {
    label: "Action values of the policy",
    renderSymbol: () => <ValueSymbol letter="q" valueSource="policy" />,
    needsChoices: true,
  },
  iteration_sweeps: {
    label: "Value iteration",
    renderSymbol: renderSweepSymbol,
    needsChoices: true,
    count: "sweeps",
  },
  v_star: {
    label: "Optimal values",
    renderSymbol: () => <ValueSymbol letter="v" valueSource="optimal" />,
    needsChoices: true,
  },
  q_star: {
    label: "Optimal action values",
    renderSymbol: () => <ValueSymbol letter="q" valueSource="optimal" />,
    needsChoices: true,
  },
  best_actions: { label: "Best actions", needsChoices: true },
  improved_policy: {
    ...PLANNING,
    label: "Policy improvement",
    needsChoices: true,
    count: "improvements",
  },
  improved_values: {
    ...PLANNING,
    label: "Values of the improved policy",
    needsChoices: true,
    count: "improvements",
  },
  horizon_values: { ...PLANNING, label: "Finite-horizon values", count: "stages" },
  horizon_actions: {
    ...PLANNING,
    label: "Finite-horizon actions",
    needsChoices: true,
    count: "stages",
  },
  state_classes: { ...CHAIN, label: "Classes of states" },
  distribution: { ...CHAIN, label: "Distribution after t steps", count: "steps" },
  transition_power: { ...CHAIN, label: "n-step transition matrix", count: "steps", isMatrix: true },
  stationary: { ...CHAIN, label: "Stationary distribution" },
  return_times: { ...CHAIN, label: "Return times" },
  first_passage_times: { ...CHAIN, label: "First-passage times", isMatrix: true },
  fundamental_matrix: { ...CHAIN, label: "Fundamental matrix", isMatrix: true },
  absorption_times: { ...CHAIN, label: "Steps to absorption" },
  absorption_probabilities: { ...CHAIN, label: "Absorption probabilities", isMatrix: true },
};

/** A Markov chain has no policy, so its matrix is not P^π. With `sweeps` null, the count is k. */
export function renderTopicSymbol(
  topic: Topic,
  drawing: Drawing,
  sweeps: number | null,
): ReactNode {
  return !isMarkovChain(drawing) && findTopic(topic)?.renderSymbol?.(sweeps);
}

/** Returns undefined for the id of a question that has its own settings. */
export function findTopic(topic: Topic): TopicDefinition | undefined {
  return getOwn<TopicDefinition>(TOPICS, topic);
}
