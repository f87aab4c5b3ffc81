/** Fetches the Markov chain that the selected policy induces, and builds its columns. */

import { api, readResponseBody } from "@/api/client";
import type { ChainAnalysis } from "@/api/types";
import { isMarkovChain } from "@/document/markovChain";
import { hideColumn } from "@/session/methods";
import type { Solved } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";
import type { ValueSource } from "@/session/view/view";
import { pluralize } from "@/shared/pluralize";
import type { Column } from "@/views/analyses/columns";
import { ANALYSIS_ID, chainViewState, showDistributionAt, useTime } from "./viewState";

/** The limit of /api/chain_matrices/. */
export const MAX_MATRIX_STATES = 64;

/** A Markov chain has one policy, so the view's value source does not apply to it. */
function getPolicySelector(solved: Solved, valueSource: ValueSource): ValueSource {
  return isMarkovChain(solved.request.drawing) ? "policy" : valueSource;
}

export function useChain(solved: Solved, valueSource: ValueSource) {
  const steps = useTime();
  return useResult({
    name: "chain",
    request: solved.request,
    settings: { of: getPolicySelector(solved, valueSource), steps },
    // A chain's only numbers come from this request, so they must keep up with a slider.
    debounceMs: isMarkovChain(solved.request.drawing) ? 0 : 60,
    fetch: async (body, signal) => {
      const chain = await readResponseBody(api.POST("/api/chain/", { body, signal }));
      return { solved, steps, chain, valueSource: body.of };
    },
  });
}

export type ChainResult = NonNullable<ReturnType<typeof useChain>["data"]>;

export function useChainMatrices(solved: Solved, valueSource: ValueSource) {
  const { exponent, target } = chainViewState.useState();
  const { states } = solved.solution;
  return useResult({
    name: "chainMatrices",
    request: solved.request,
    settings: {
      of: getPolicySelector(solved, valueSource),
      steps: exponent,
      target: states.find((name) => name === target),
    },
    debounceMs: 60,
    fetch: async (body, signal) =>
      states.length > MAX_MATRIX_STATES
        ? null
        : readResponseBody(api.POST("/api/chain_matrices/", { body, signal })),
  });
}

export function buildChainColumns(result: ChainResult): Column[] {
  const absorptionColumns = buildAbsorptionColumns(result.chain);
  return [buildDistributionColumn(result), buildStationaryColumn(result), ...absorptionColumns];
}

export function buildDistributionColumn({ solved, chain, steps }: ChainResult): Column {
  return {
    id: "distribution",
    analysis: ANALYSIS_ID,
    heading: `t = ${steps}`,
    caption: `Distribution after ${pluralize(steps, "step")}: the probability of each state`,
    numbers: chain.distribution,
    show: isMarkovChain(solved.request.drawing)
      ? (session) => showDistributionAt(session, steps)
      : undefined,
  };
}

export function buildStationaryColumn({ solved, chain }: ChainResult): Column {
  const isUnique = chain.classes.filter(({ kind }) => kind !== "transient").length === 1;
  const details = isUnique
    ? "the long-run fraction of time in each state"
    : "one of many, determined by the start";
  return {
    id: "long-run",
    analysis: ANALYSIS_ID,
    heading: "Stationary",
    caption: `Stationary distribution: ${details}`,
    numbers: chain.long_run,
    show: isMarkovChain(solved.request.drawing) ? hideColumn : undefined,
  };
}

/** Returns no columns if the chain has no transient class. */
export function buildAbsorptionColumns({ classes, steps_to_absorption }: ChainAnalysis): Column[] {
  if (classes.every(({ kind }) => kind !== "transient")) return [];
  const probabilityColumns = classes.flatMap(
    ({ states: [firstState, ...otherStates], absorption: numbers }, index) => {
      const heading = otherStates.length > 0 ? `{${firstState}, …}` : `${firstState}`;
      const caption = `The probability of absorption in ${heading}, from each state`;
      return numbers ? [{ id: `class-${index + 1}`, heading, caption, numbers }] : [];
    },
  );
  const caption = "The expected number of steps to absorption, from each state";
  return [
    ...probabilityColumns,
    { id: "steps", heading: "Steps", caption, numbers: steps_to_absorption },
  ].map((column) => ({ ...column, analysis: ANALYSIS_ID }));
}
