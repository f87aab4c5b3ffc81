import { memo } from "react";
import type { Diagnostic } from "@/api/types";
import type { SolvedProps } from "@/session/registry";
import { useView } from "@/session/view/view";
import { Notes } from "@/views/Diagnostics";
import { RequestErrors } from "@/views/runs/RequestErrors";
import { SummaryList } from "@/views/runs/SummaryList";
import { AllCurves } from "@/views/sampling/Curves";
import { Scrubber } from "@/views/sampling/Scrubber";
import { Estimates } from "./Estimates";
import { FeatureTable } from "./FeatureTable";
import { useCurves } from "./LearnerChart";
import { LearnerSettings } from "./LearnerSettings";
import {
  getLearnerId,
  useEpisodeCount,
  useIsReplay,
  useLearningRuns,
  useUsedSettings,
} from "./requests";

export default memo(function LearnerPanel({ solved }: SolvedProps) {
  const learner = useView(getLearnerId);
  const episodeCount = useEpisodeCount(solved);
  const isReplay = useIsReplay(solved);
  const hasFeatures = useUsedSettings(solved).has("features");
  const { data, error } = useLearningRuns(solved);
  const curves = useCurves(solved);
  const run = data?.runs.find((candidate) => candidate.learner === learner);
  return (
    <>
      <div className="run-settings">
        <LearnerSettings solved={solved} />
        <Scrubber unit="episode" lastPosition={run?.episodes ?? episodeCount} />
      </div>
      <RequestErrors solved={solved} error={error} />
      {hasFeatures && <FeatureTable solved={solved} />}
      {(isReplay || hasFeatures) && !error && <Estimates solved={solved} />}
      <AllCurves {...curves} />
      <SummaryList runs={data?.runs} />
      {data && <Notes solved={solved} notes={collectNotes(data.runs)} />}
    </>
  );
});

/** Prefixes a note with its learner's name unless every run has that note. */
function collectNotes(
  runs: readonly { name: string; notes: readonly Diagnostic[] }[],
): Diagnostic[] {
  const isShared = ({ message }: Diagnostic) =>
    runs.every(({ notes }) => notes.some((note) => note.message === message));
  return runs.flatMap(({ name, notes }) =>
    notes.map((note) => (isShared(note) ? note : { ...note, message: `${name}: ${note.message}` })),
  );
}
