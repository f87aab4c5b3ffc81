import "./learning.css";
import { useMemo } from "react";
import { isDrawnAsCells } from "@/document/generators";
import { Name } from "@/scene/Name";
import type { Route } from "@/scene/trajectory/trajectory";
import type { SolvedProps } from "@/session/registry";
import { useShowOverlay } from "@/session/results/overlay";
import type { Solved } from "@/session/results/solver";
import { useOptionalResults } from "@/session/results/useResult";
import { useStepRange } from "@/session/stepping";
import { useView } from "@/session/view/view";
import { isDerivationHidden, useHasHiddenValues, useVisibility } from "@/session/visibility";
import { pluralize } from "@/shared/pluralize";
import { Formula } from "@/views/equations/Formula";
import { DerivationCard } from "@/views/runs/DerivationCard";
import { buildLogarithmicStops } from "@/views/sampling/sampling";
import { buildLearnerOverlay, type Frame, sliceFrames } from "./frames";
import { isControl, LEARNERS } from "./learners";
import {
  getLearnerId,
  type LearningRun,
  useEpisodeCount,
  useFrameBatch,
  useIsReplay,
  useLearners,
  useLearningQuery,
  useRoutes,
} from "./requests";
import { learningViewState } from "./viewState";

/** Overlays a learner's estimates, with its latest update or its greedy route. */
export default function LearnerStep({ solved }: SolvedProps) {
  const learner = useView(getLearnerId);
  const byUpdate = useView((view) => view.byBackup);
  const part = useView((view) => view.part);
  const [learning] = useOptionalResults([useLearningQuery(solved)]);
  const run = learning?.runs.find((candidate) => candidate.learner === learner);
  useLearnerStepRange(run, useEpisodeCount(solved), byUpdate);

  const { data: batch } = useFrameBatch(solved);
  const routes = useVisibleRoutes(solved, learning?.runs);
  const frames = useMemo(() => batch && sliceFrames(batch, part), [batch, part]);
  useShowOverlay(
    useMemo(() => {
      if (!batch || !frames) return null;
      const overlay = buildLearnerOverlay(batch, frames, byUpdate);
      return { trajectory: { time: 0, transitions: [], routes }, ...overlay };
    }, [batch, frames, byUpdate, routes]),
  );

  const update = frames?.at(-1)?.update;
  return (
    <DerivationCard label="Update">
      {update && byUpdate && <UpdateDerivation update={update} />}
      {update && !byUpdate && <LearningProgress {...{ solved, update, routes, run }} />}
      {update === null && (
        <p className="muted">
          {byUpdate
            ? "Each step makes one update, and its equation appears here."
            : "Each step learns from more episodes."}
        </p>
      )}
    </DerivationCard>
  );
}

function useLearnerStepRange(
  run: LearningRun | undefined,
  episodeCount: number,
  byUpdate: boolean,
): void {
  const isLogarithmic = learningViewState.useState((view) => view.logarithmicSteps);
  const episodes = run?.episodes ?? episodeCount;
  const skippedEpisodeCount = useView((view) => (run ? 0 : Math.min(view.sweep ?? 0, episodes)));
  // Until the run has loaded, update indices are relative to the current episode.
  const episodeStarts = useMemo(
    () => [0, ...(run?.ends ?? Array(skippedEpisodeCount).fill(0))],
    [run, skippedEpisodeCount],
  );
  const stops = useMemo(() => buildLogarithmicStops(episodes), [episodes]);
  useStepRange(
    byUpdate ? (run?.updates ?? Infinity) : episodes,
    byUpdate ? episodeStarts : 1,
    isLogarithmic && !byUpdate ? stops : undefined,
  );
}

/**
 * Returns the greedy routes, which are drawn only on a grid, between episodes, with no value
 * hidden.
 */
function useVisibleRoutes(solved: Solved, runs: readonly LearningRun[] | undefined): Route[] {
  const isBetweenEpisodes = useView((view) => !view.byBackup && view.sweep !== 0);
  const isReplay = useIsReplay(solved);
  const isVisible =
    !useHasHiddenValues() &&
    isBetweenEpisodes &&
    !isReplay &&
    isDrawnAsCells(solved.request.drawing);
  const learners = useLearners().filter((learner) => isVisible && isControl(learner));
  const routes = useRoutes(solved, learners);
  return useMemo(
    () =>
      routes.flatMap(({ learner, states }) => {
        const run = runs?.find((candidate) => candidate.learner === learner);
        return run ? { label: run.name, color: run.colour, states } : [];
      }),
    [routes, runs],
  );
}

type Update = NonNullable<Frame["update"]>;

/**
 * Shows only the symbolic rule if the numbers would reveal a hidden state's value or best action.
 */
function UpdateDerivation({ update: { state, to, caption, tex } }: { update: Update }) {
  const { readsOtherStates } = LEARNERS[useView(getLearnerId)];
  const hasAnyHiddenValue = useHasHiddenValues();
  const hasHiddenValue =
    isDerivationHidden(useVisibility(), [state, to]) || (readsOtherStates && hasAnyHiddenValue);
  const [rule = "", ...numericLines] = tex;
  return (
    <>
      <p className="derivation-line spaced">
        <span className="muted">
          <Name name={hasHiddenValue ? `From ${state} to ${to}.` : caption} />
        </span>
        <Formula tex={rule} />
      </p>
      {(hasHiddenValue ? [] : numericLines).map((line) => (
        <p key={line} className="derivation-line">
          <Formula tex={line} />
        </p>
      ))}
    </>
  );
}

interface LearningProgressProps {
  solved: Solved;
  update: Update;
  routes: readonly Route[];
  run: LearningRun | undefined;
}

/** The update rule, the routes' legend, and the number of truncated episodes. */
function LearningProgress({ solved, update, routes, run }: LearningProgressProps) {
  const terminals = solved.request.drawing.states.filter(({ terminal }) => terminal);
  function formatRouteLength({ states }: Route): string {
    const reachesTerminal = terminals.some(({ name }) => name === states.at(-1));
    if (reachesTerminal) return `: ${pluralize(states.length - 1, "step")}`;
    return terminals.length > 0 ? ": never terminates" : "";
  }
  return (
    <>
      <p className="derivation-line">
        <Formula tex={update.tex[0] ?? ""} />
      </p>
      <p className="derivation-line spaced">
        {routes.map((route) => (
          <span key={route.label} className="route-key" style={{ borderColor: route.color }}>
            {route.label + formatRouteLength(route)}
          </span>
        ))}
      </p>
      {run && run.cut_off > 0 && (
        <p className="muted">
          Cut off: {run.cut_off.toLocaleString("en")} of the run’s{" "}
          {pluralize(run.episodes, "episode")}
        </p>
      )}
    </>
  );
}
