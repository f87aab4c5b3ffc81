/** The settings of a learning run. Only those that its learners use have a field. */

import "./learning.css";
import type { Solved } from "@/session/results/solver";
import { useSession } from "@/session/session";
import { isStepping, showSweep } from "@/session/stepping";
import { useView, viewState } from "@/session/view/view";
import { SelectField } from "@/shared/SelectField";
import { FeatureFields } from "@/views/fitting/FeatureFields";
import { AdditionMenu } from "@/views/runs/AdditionMenu";
import { SettingRow } from "@/views/runs/SettingRow";
import {
  createSettingField,
  SamplingField,
  SeedField,
  StartStateField,
} from "@/views/sampling/SettingFields";
import {
  countRecordedEpisodes,
  isControl,
  LEARNER_IDS,
  LEARNERS,
  type LearnerId,
} from "./learners";
import { getLearnerId, MAX_LEARNERS, useIsReplay, useLearners, useUsedSettings } from "./requests";
import { LEARNING_SETTINGS, learningViewState } from "./viewState";

const SOURCE_OPTIONS = [
  [true, "The recorded episodes"],
  [false, "Episodes sampled from the model"],
] as const;

const STEP_UNITS = [
  ["logarithmic", "1, 2, 5, 10 … episodes"],
  ["episodes", "Episode"],
  ["updates", "Single update"],
] as const;

const VISIT_OPTIONS = [
  [false, "First visit"],
  [true, "Every visit"],
] as const;

const SETTING_SYMBOLS = [
  ["epsilon", "ε"],
  ["traceDecay", "λ"],
  ["returnSteps", "n"],
] as const;

const LearningField = createSettingField(learningViewState, LEARNING_SETTINGS);

export function LearnerSettings({ solved }: { solved: Solved }) {
  const learner = useView(getLearnerId);
  const isReplay = useIsReplay(solved);
  const usedSettings = useUsedSettings(solved);
  const usesSampleMeans = isReplay && LEARNERS[learner].settings.includes("everyVisit");
  return (
    <>
      {countRecordedEpisodes(solved.request.drawing) > 0 && <SourceField isReplay={isReplay} />}
      <ComparedLearnersField learner={learner} />
      {usedSettings.has("features") && <FeatureFields />}
      <StepUnitField />
      <div className="learn-settings">
        <LearningField name="alpha" defaultText={usesSampleMeans ? "1/n" : "0.1"}>
          <var>α</var>
        </LearningField>
        {SETTING_SYMBOLS.filter(([name]) => usedSettings.has(name)).map(([name, symbol]) => (
          <LearningField key={name} name={name}>
            <var>{symbol}</var>
          </LearningField>
        ))}
        {usedSettings.has("planningSteps") && (
          <LearningField name="planningSteps">Planning</LearningField>
        )}
        {isReplay ? <LearningField name="passCount" /> : <SamplingField name="episodeCount" />}
        {usedSettings.has("seed") && <SeedField />}
      </div>
      <details className="more-settings">
        <summary>More settings</summary>
        {!isReplay && <StartStateField solved={solved} />}
        <div className="learn-settings">
          <LearningField name="initialEstimate" />
          {!isReplay && <SamplingField name="maxSteps" />}
          {!isReplay && <LearningField name="runCount" />}
          {usedSettings.has("threshold") && (
            <LearningField name="threshold">
              <var>θ</var>
            </LearningField>
          )}
        </div>
        {usedSettings.has("everyVisit") && <VisitModeField />}
        <p className="muted">
          A rate can decay: type a formula in the episode number <var>k</var>, such as 1/k or
          0.99^k. <var>α</var> can use an estimate’s update count <var>n</var> instead, as in 1/n.
        </p>
      </details>
    </>
  );
}

function SourceField({ isReplay }: { isReplay: boolean }) {
  const session = useSession();
  return (
    <SelectField
      label="Learn from"
      options={SOURCE_OPTIONS}
      value={isReplay}
      onChange={(prefersRecording) => {
        learningViewState.set(session, { prefersRecording });
        if (isStepping(session)) showSweep(session, 0);
      }}
    />
  );
}

/** A checkbox that removes each compared learner, and a list that adds another. */
function ComparedLearnersField({ learner }: { learner: LearnerId }) {
  const session = useSession();
  const learners = useLearners();
  const otherIds = LEARNER_IDS.filter(
    (id) => !learners.includes(id) && isControl(id) === isControl(learner),
  );
  function toggleLearner(toggledId: LearnerId) {
    const comparedLearners = LEARNER_IDS.filter(
      (id) => learners.includes(id) !== (id === toggledId),
    );
    learningViewState.set(session, { comparedLearners });
  }
  return (
    <SettingRow label="Compare">
      <div className="compared-learners">
        {learners
          .filter((id) => id !== learner)
          .map((id) => (
            <label key={id} className="check">
              <input type="checkbox" checked onChange={() => toggleLearner(id)} />
              {LEARNERS[id].label}
            </label>
          ))}
        {otherIds.length > 0 && learners.length < MAX_LEARNERS && (
          <AdditionMenu
            label="Add a learner to compare"
            options={otherIds.map((id) => [id, LEARNERS[id].label] as const)}
            onAdd={toggleLearner}
          />
        )}
      </div>
    </SettingRow>
  );
}

function VisitModeField() {
  const session = useSession();
  return (
    <SelectField
      label="Monte Carlo"
      options={VISIT_OPTIONS}
      value={learningViewState.useState((view) => view.everyVisit)}
      onChange={(everyVisit) => learningViewState.set(session, { everyVisit })}
    />
  );
}

function StepUnitField() {
  const session = useSession();
  const byUpdate = useView((view) => view.byBackup);
  const isLogarithmic = learningViewState.useState((view) => view.logarithmicSteps);
  const stepUnit = byUpdate ? "updates" : isLogarithmic ? "logarithmic" : "episodes";
  return (
    <SelectField
      label="Step by"
      options={STEP_UNITS}
      value={stepUnit}
      onChange={(newStepUnit) => {
        viewState.set(session, { byBackup: newStepUnit === "updates", part: 0 });
        learningViewState.set(session, { logarithmicSteps: newStepUnit !== "episodes" });
      }}
    />
  );
}
