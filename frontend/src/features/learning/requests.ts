/** Fetches the learning runs and update frames of the view's learners. */

import { useMemo } from "react";
import { useShallow } from "zustand/react/shallow";
import { api, readResponseBody } from "@/api/client";
import type { Solved } from "@/session/results/solver";
import { defineResultQuery, useOptionalResults, useResult } from "@/session/results/useResult";
import { useView, type View } from "@/session/view/view";
import { usePositions } from "@/views/fitting/fitting";
import { useSamplingSettings } from "@/views/sampling/sampling";
import { samplingViewState } from "@/views/sampling/viewState";
import {
  countRecordedEpisodes,
  isControl,
  LEARNER_IDS,
  LEARNERS,
  type LearnerId,
  type LearnerSetting,
  listSettings,
} from "./learners";
import { learningViewState } from "./viewState";

/** `run` debounces edits of the model, and `frames` debounces the slider. */
const DEBOUNCE_MS = { run: 200, frames: 40 };
/** In updates. Each frame of a linear learner holds every estimate. */
const BATCH_SIZES = { tabular: 50, linear: 10 };
/** The maximum number of learners that the solver accepts in one request. */
export const MAX_LEARNERS = 6;

/** Returns the learner whose estimates are overlaid. */
export function getLearnerId({ algorithm }: View): LearnerId {
  return LEARNER_IDS.find((id) => id === algorithm) ?? "td";
}

/**
 * Returns the active and compared learners. Prediction and control estimate different values, so
 * they are never mixed.
 */
export function useLearners(): LearnerId[] {
  const learner = useView(getLearnerId);
  const comparedLearners = learningViewState.useState((view) => view.comparedLearners);
  const otherIds = (comparedLearners ?? [LEARNERS[learner].defaultComparison]).filter(
    (id) => id !== learner && isControl(id) === isControl(learner),
  );
  const selectedIds = [learner, ...otherIds].slice(0, MAX_LEARNERS);
  return LEARNER_IDS.filter((id) => selectedIds.includes(id));
}

/** Whether the learners replay the drawing's recorded episodes. */
export function useIsReplay({ request }: Solved): boolean {
  const prefersRecording = learningViewState.useState((view) => view.prefersRecording);
  return prefersRecording && countRecordedEpisodes(request.drawing) > 0;
}

/** Returns the number of episodes that the run is asked for. */
export function useEpisodeCount(solved: Solved): number {
  const sampledCount = samplingViewState.useState((view) => view.episodeCount);
  const passCount = learningViewState.useState((view) => view.passCount);
  const recordedCount = passCount * countRecordedEpisodes(solved.request.drawing);
  return useIsReplay(solved) ? recordedCount : sampledCount;
}

/** Returns the optional settings that the active and compared learners use. */
export function useUsedSettings(solved: Solved): ReadonlySet<LearnerSetting> {
  const isReplay = useIsReplay(solved);
  return new Set(useLearners().flatMap((id) => listSettings(id, isReplay)));
}

/** Omits unused settings, so that one without a field on screen cannot make a request fail. */
function useLearnerSettings(solved: Solved) {
  const view = learningViewState.useState((state) => state);
  const sampling = useSamplingSettings(solved);
  const positions = usePositions(solved.request.drawing);
  const usedSettings = useUsedSettings(solved);
  const keepIfUsed = <Value>(setting: LearnerSetting, value: Value) =>
    usedSettings.has(setting) ? value : undefined;
  return {
    ...(useIsReplay(solved)
      ? { recorded: true, passes: view.passCount, seed: sampling.seed }
      : sampling),
    alpha: view.alpha ?? undefined,
    initial: view.initialEstimate,
    epsilon: keepIfUsed("epsilon", view.epsilon),
    trace_decay: keepIfUsed("traceDecay", view.traceDecay),
    planning: keepIfUsed("planningSteps", view.planningSteps),
    every_visit: keepIfUsed("everyVisit", view.everyVisit),
    n_steps: keepIfUsed("returnSteps", view.returnSteps),
    threshold: keepIfUsed("threshold", view.threshold),
    positions: keepIfUsed("features", positions),
  };
}

export function useLearningQuery(solved: Solved) {
  const episodes = useEpisodeCount(solved);
  const runs = learningViewState.useState((view) => view.runCount);
  const settings = { ...useLearnerSettings(solved), learners: useLearners(), episodes, runs };
  return defineResultQuery({
    name: "learn",
    request: solved.request,
    settings,
    debounceMs: DEBOUNCE_MS.run,
    fetch: (body, signal) => readResponseBody(api.POST("/api/learn/", { body, signal })),
  });
}

export function useLearningRuns(solved: Solved) {
  return useResult(useLearningQuery(solved));
}

export type LearningRun = NonNullable<ReturnType<typeof useLearningRuns>["data"]>["runs"][number];

/**
 * Returns a function that builds the query for a learner's frames at the view's position, which is
 * the end of the run while the exact values are displayed.
 */
function useFrameQueryBuilder(solved: Solved) {
  const settings = useLearnerSettings(solved);
  const episodeCount = useEpisodeCount(solved);
  const batchSize = useUsedSettings(solved).has("features")
    ? BATCH_SIZES.linear
    : BATCH_SIZES.tabular;
  const position = useView(
    useShallow(({ sweep, part, byBackup }) => ({
      episodes: Math.min(sweep ?? episodeCount, episodeCount),
      first: byBackup ? part - (part % batchSize) : 0,
      count: byBackup && sweep !== null ? batchSize : 1,
    })),
  );
  return (learner: LearnerId) =>
    defineResultQuery({
      name: "updates",
      request: solved.request,
      settings: { ...settings, ...position, learner },
      debounceMs: DEBOUNCE_MS.frames,
      fetch: async (body, signal) => {
        const response = await readResponseBody(api.POST("/api/updates/", { body, signal }));
        return { ...response, ...position, learner, solved };
      },
    });
}

export function useFrameBatch(solved: Solved) {
  return useResult(useFrameQueryBuilder(solved)(useView(getLearnerId)));
}

export type FrameBatch = NonNullable<ReturnType<typeof useFrameBatch>["data"]>;

/**
 * Returns the greedy routes of `learners` at the view's position, omitting those still loading.
 */
export function useRoutes(solved: Solved, learners: readonly LearnerId[]) {
  const batches = useOptionalResults(learners.map(useFrameQueryBuilder(solved)));
  return useMemo(
    () =>
      batches.flatMap((batch) => (batch ? { learner: batch.learner, states: batch.route } : [])),
    [batches],
  );
}
