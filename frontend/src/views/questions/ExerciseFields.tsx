/** The controls with which a teacher chooses questions, for an exercise or an assignment. */

import "./author.css";
import { isMarkovChain } from "@/document/markovChain";
import type { Drawing } from "@/document/types";
import { hasChoices } from "@/session/results/elementResults";
import type { ValueSource } from "@/session/view/view";
import { groupBy } from "@/shared/groupBy";
import { QuestionDraftFields } from "./QuestionDraftFields";
import {
  buildQuestion,
  createQuestionDraft,
  KIND_LABELS,
  listQuestionKinds,
  type QuestionDraft,
  type QuestionKind,
} from "./questionDrafts";
import { ItemCheckbox, StatePicker } from "./StatePicker";
import { COUNT_SETTINGS, type CountSetting, renderTopicSymbol, TOPICS } from "./topics";
import type { BuiltInTopic, Exercise } from "./worksheet";

/** With more states, none is preselected, since solving them all by hand is impractical. */
const MAX_PRESELECTED_STATES = 25;

/** The state of the controls, which may not yet describe a valid exercise. */
export interface ExerciseForm {
  readonly ask: BuiltInTopic[];
  readonly counts: Readonly<Record<CountSetting, string>>;
  readonly questions: readonly QuestionDraft[];
  readonly states: string[];
  readonly includesDescription: boolean;
}

/** Returns a form that asks for what the diagram displays. */
export function createExerciseForm(drawing: Drawing, valueSource: ValueSource): ExerciseForm {
  const { states, algorithmSettings } = drawing;
  const stages = String(algorithmSettings?.horizon?.stages ?? 2);
  const valueTopic = valueSource === "optimal" && hasChoices(drawing) ? "v_star" : "v_pi";
  return {
    ask: [isMarkovChain(drawing) ? "stationary" : valueTopic],
    counts: { sweeps: "2", improvements: "1", stages, steps: "2" },
    questions: [],
    states: states.length <= MAX_PRESELECTED_STATES ? states.map(({ name }) => name) : [],
    includesDescription: false,
  };
}

/** Converts `form` to the document's `exercise`. Throws a user-facing error if it is incomplete. */
export function buildExercise(form: ExerciseForm, drawing: Drawing): Exercise {
  const { ask, counts, questions, states } = form;
  const isByState =
    ask.length > 0 || questions.some(({ kind }) => kind === "reachability" || kind === "property");
  if (ask.length + questions.length === 0) throw new Error("Tick at least one thing to ask.");
  if (isByState && states.length === 0) throw new Error("Tick at least one state to ask about.");
  return {
    ...(ask.length > 0 && { ask }),
    ...Object.fromEntries(listCountSettings(form).map((key) => [key, Number(counts[key])])),
    ...(questions.length > 0 && { questions: questions.map(buildQuestion) }),
    ...(states.length > 0 && states.length < drawing.states.length && { states }),
  };
}

function listCountSettings({ ask }: ExerciseForm): CountSetting[] {
  return (Object.keys(COUNT_SETTINGS) as CountSetting[]).filter((key) =>
    ask.some((topic) => TOPICS[topic].count === key),
  );
}

interface Props {
  readonly drawing: Drawing;
  readonly form: ExerciseForm;
  readonly onChange: (form: ExerciseForm) => void;
}

export function ExerciseFields({ drawing, form, onChange }: Props) {
  const { ask, counts, questions, states, includesDescription } = form;
  const updateForm = (change: Partial<ExerciseForm>) => onChange({ ...form, ...change });
  const names = drawing.states.map(({ name }) => name);
  return (
    <>
      <TopicGroups drawing={drawing} ask={ask} onChange={(ask) => updateForm({ ask })} />
      {listCountSettings(form).map((key) => (
        <label key={key} className="check count-setting">
          {COUNT_SETTINGS[key].label}
          <input
            type="number"
            className="field count"
            min={1}
            max={COUNT_SETTINGS[key].max}
            value={counts[key]}
            onChange={({ target }) => updateForm({ counts: { ...counts, [key]: target.value } })}
          />
        </label>
      ))}
      <AddedQuestions
        drawing={drawing}
        drafts={questions}
        onChange={(questions) => updateForm({ questions })}
      />
      {drawing.description && (
        <div>
          <label className="check">
            <input
              type="checkbox"
              checked={includesDescription}
              onChange={({ target }) => updateForm({ includesDescription: target.checked })}
            />
            Include the description <span className="muted">if it gives no answer away</span>
          </label>
        </div>
      )}
      <StatePicker
        prefix="Ask about"
        label="States to ask about"
        isOpen={names.length > MAX_PRESELECTED_STATES}
        names={names}
        selectedNames={states}
        onChange={(states) => updateForm({ states })}
      />
    </>
  );
}

function TopicGroups({
  drawing,
  ask,
  onChange,
}: {
  readonly drawing: Drawing;
  readonly ask: BuiltInTopic[];
  readonly onChange: (ask: BuiltInTopic[]) => void;
}) {
  const isChain = isMarkovChain(drawing);
  const modelHasChoices = hasChoices(drawing);
  // A chain has no values, but its P can be asked.
  const topics = (Object.keys(TOPICS) as BuiltInTopic[]).filter((topic) =>
    isChain
      ? TOPICS[topic].group === "The Markov chain" || topic === "P_pi"
      : modelHasChoices || !TOPICS[topic].needsChoices,
  );
  const renderTopics = (label: string, groupTopics: BuiltInTopic[]) => (
    <fieldset key={label} className="checkbox-group topics" aria-label={label}>
      {groupTopics.map((topic) => (
        <ItemCheckbox key={topic} item={topic} checkedItems={ask} onChange={onChange}>
          {TOPICS[topic].label} {renderTopicSymbol(topic, drawing, null)}
        </ItemCheckbox>
      ))}
    </fieldset>
  );
  return Array.from(
    groupBy(topics, (topic) => (isChain ? undefined : TOPICS[topic].group)),
    ([group, groupTopics]) =>
      group ? (
        <details key={group} className="topic-group">
          <summary>{group}</summary>
          {renderTopics(group, groupTopics)}
        </details>
      ) : (
        renderTopics("What to ask", groupTopics)
      ),
  );
}

function AddedQuestions({
  drawing,
  drafts,
  onChange,
}: {
  readonly drawing: Drawing;
  readonly drafts: readonly QuestionDraft[];
  readonly onChange: (drafts: readonly QuestionDraft[]) => void;
}) {
  return (
    <>
      {drafts.map((draft, index) => (
        <QuestionDraftFields
          key={draft.id}
          {...{ drawing, draft, index }}
          onChange={(change) =>
            onChange(drafts.map((other) => (other === draft ? { ...draft, ...change } : other)))
          }
          onRemove={() => onChange(drafts.filter((other) => other !== draft))}
        />
      ))}
      <select
        className="field add-question"
        aria-label="Add a question"
        value=""
        onChange={({ target }) =>
          onChange([...drafts, createQuestionDraft(target.value as QuestionKind, drawing, drafts)])
        }
      >
        <option value="" disabled>
          Add a question…
        </option>
        {listQuestionKinds(drawing).map((kind) => (
          <option key={kind} value={kind}>
            {KIND_LABELS[kind]}
          </option>
        ))}
      </select>
    </>
  );
}
