/** The controls of one question that has its own settings. */

import { hasParameters } from "@/document/parameters";
import type { Drawing } from "@/document/types";
import { hasChoices } from "@/session/results/elementResults";
import { DismissButton } from "@/shared/DismissButton";
import { SelectField } from "@/shared/SelectField";
import {
  hasStepSize,
  KIND_LABELS,
  listChoices,
  listThresholdNames,
  type MistakeDraft,
  type QuestionDraft,
} from "./questionDrafts";
import { StatePicker } from "./StatePicker";

const MAX_MISTAKES = 20;
const MEASURE_OPTIONS = [
  ["probability", "The probability"],
  ["steps", "The expected steps"],
  ["reward", "The expected reward"],
] as const;
const OPTIMUM_OPTIONS = [
  ["max", "The highest of any policy"],
  ["min", "The lowest of any policy"],
  [undefined, "Under this policy"],
] as const;
const METHOD_OPTIONS = [
  ["monte_carlo", "Monte Carlo values"],
  ["td", "TD(0)"],
  ["sarsa", "SARSA"],
  ["q_learning", "Q-learning"],
  ["estimated_transitions", "Estimated transition probabilities"],
  ["estimated_values", "Values of the estimated model"],
] as const;

interface FieldsProps {
  readonly drawing: Drawing;
  readonly draft: QuestionDraft;
  readonly onChange: (change: Partial<QuestionDraft>) => void;
}

const KIND_FIELDS = {
  number: CustomFields,
  choice: CustomFields,
  reachability: ReachabilityFields,
  property: PropertyFields,
  thresholds: ThresholdFields,
  episodes: EpisodeFields,
};

export function QuestionDraftFields({
  index,
  onRemove,
  ...props
}: FieldsProps & { readonly index: number; readonly onRemove: () => void }) {
  const { draft, onChange } = props;
  const Fields = KIND_FIELDS[draft.kind];
  const name = `Added question ${index + 1}`;
  return (
    <fieldset className="question-draft" aria-label={name}>
      <header>
        <strong>{KIND_LABELS[draft.kind]}</strong>
        <DismissButton label={`Remove ${name.toLowerCase()}`} onClick={onRemove} />
      </header>
      <TextInput
        label="Title"
        placeholder="Optional"
        value={draft.title}
        onChange={(title) => onChange({ title })}
      />
      <Fields {...props} />
    </fieldset>
  );
}

function CustomFields({ drawing, draft, onChange }: FieldsProps) {
  const { mistakes } = draft;
  const isChoice = draft.kind === "choice";
  const renderAnswerField = (label: string, value: string, setValue: (text: string) => void) =>
    isChoice ? (
      <SelectField
        {...{ label, value }}
        options={["", ...listChoices(draft)].map((choice) => [choice, choice] as const)}
        onChange={setValue}
      />
    ) : (
      <TextInput
        {...{ label, value }}
        placeholder="A number or an expression"
        onChange={setValue}
      />
    );
  const updateMistake = (index: number, change: Partial<MistakeDraft>) =>
    onChange({
      mistakes: mistakes.map((mistake, i) => (i === index ? { ...mistake, ...change } : mistake)),
    });
  return (
    <>
      <TextInput
        label="Question"
        isMultiline
        placeholder={hasParameters(drawing) ? "{p} stands for the value of the parameter p." : ""}
        value={draft.prompt}
        onChange={(prompt) => onChange({ prompt })}
      />
      {isChoice && (
        <TextInput
          label="Choices"
          isMultiline
          placeholder="One on each line"
          value={draft.choices}
          onChange={(choices) => onChange({ choices })}
        />
      )}
      {renderAnswerField("Answer", draft.answer, (answer) => onChange({ answer }))}
      {!isChoice && (
        <TextInput
          label="Tolerance"
          placeholder="Exact, or rounded to two places"
          value={draft.tolerance}
          onChange={(tolerance) => onChange({ tolerance })}
        />
      )}
      <TextInput
        label="Explanation"
        isMultiline
        placeholder="Optional, for the answer key"
        value={draft.explanation}
        onChange={(explanation) => onChange({ explanation })}
      />
      {mistakes.map(({ answer, name }, index) => (
        <div key={index} className="question-mistake">
          {renderAnswerField(`Wrong answer ${index + 1}`, answer, (answer) =>
            updateMistake(index, { answer }),
          )}
          <TextInput
            label={`Name of mistake ${index + 1}`}
            value={name}
            onChange={(name) => updateMistake(index, { name })}
          />
        </div>
      ))}
      {mistakes.length < MAX_MISTAKES && (
        <button
          type="button"
          className="button small outlined"
          onClick={() => onChange({ mistakes: [...mistakes, { answer: "", name: "" }] })}
        >
          Name a typical mistake
        </button>
      )}
      {hasChoices(drawing) && (
        <label className="check">
          <input
            type="checkbox"
            checked={draft.showsPolicy}
            onChange={({ target }) => onChange({ showsPolicy: target.checked })}
          />
          Show the policy
        </label>
      )}
    </>
  );
}

function ReachabilityFields({ drawing, draft, onChange }: FieldsProps) {
  const names = drawing.states.map(({ name }) => name);
  return (
    <>
      <StatePicker
        prefix="Reach"
        label="States to reach"
        isOpen
        names={names}
        selectedNames={draft.targets}
        onChange={(targets) => onChange({ targets })}
      />
      <StatePicker
        prefix="Avoid"
        label="States to avoid"
        names={names}
        selectedNames={draft.avoid}
        onChange={(avoid) => onChange({ avoid })}
      />
      <SelectField
        label="Ask for"
        options={MEASURE_OPTIONS}
        value={draft.measure}
        onChange={(measure) => onChange({ measure })}
      />
      {hasChoices(drawing) && (
        <SelectField
          label="Policy"
          options={OPTIMUM_OPTIONS}
          value={draft.optimum}
          onChange={(optimum) => onChange({ optimum })}
        />
      )}
      {draft.measure === "probability" && (
        <TextInput
          label="Within steps"
          placeholder="Any number"
          value={draft.within}
          onChange={(within) => onChange({ within })}
        />
      )}
    </>
  );
}

function PropertyFields({ draft, onChange }: FieldsProps) {
  return (
    <TextInput
      label="Property"
      placeholder={'Pmax=? [F "goal"]'}
      value={draft.property}
      onChange={(property) => onChange({ property })}
    />
  );
}

function ThresholdFields({ drawing, draft, onChange }: FieldsProps) {
  return (
    <SelectField
      label="Parameter"
      options={listThresholdNames(drawing).map((name) => [name, name] as const)}
      value={draft.parameter}
      onChange={(parameter) => onChange({ parameter })}
    />
  );
}

function EpisodeFields({ draft, onChange }: FieldsProps) {
  return (
    <>
      <SelectField
        label="Method"
        options={METHOD_OPTIONS}
        value={draft.method}
        onChange={(method) => onChange({ method })}
      />
      {hasStepSize(draft.method) && (
        <TextInput
          label="Step size α"
          value={draft.alpha}
          onChange={(alpha) => onChange({ alpha })}
        />
      )}
    </>
  );
}

interface TextInputProps {
  readonly label: string;
  readonly value: string;
  readonly placeholder?: string;
  readonly isMultiline?: boolean;
  readonly onChange: (text: string) => void;
}

function TextInput({ label, isMultiline, onChange, ...attributes }: TextInputProps) {
  const Field = isMultiline ? "textarea" : "input";
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: `Field` is the control
    <label className="run-setting">
      <span>{label}</span>
      <Field
        {...attributes}
        className="field"
        aria-label={label}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}
