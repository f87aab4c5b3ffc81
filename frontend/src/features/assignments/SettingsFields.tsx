/** The settings that a teacher chooses when publishing, and can change afterwards. */

import type { ReactNode } from "react";
import type { Settings } from "./api";
import { fromInputTime, toInputTime } from "./format";

/** The text of each control. Empty means no deadline, no limit, or the server's retention. */
export interface SettingsForm
  extends Pick<Settings, "feedback_release" | "solution_release" | "admission"> {
  readonly deadline: string;
  readonly max_attempts: string;
  readonly retention_days: string;
}

export const DEFAULT_SETTINGS_FORM: SettingsForm = {
  deadline: "",
  max_attempts: "3",
  feedback_release: "after_deadline",
  solution_release: "after_deadline",
  admission: "personal_links",
  retention_days: "",
};

export function toSettingsForm(settings: Settings): SettingsForm {
  const { feedback_release, solution_release, admission } = settings;
  return {
    ...{ feedback_release, solution_release, admission },
    deadline: toInputTime(settings.deadline),
    max_attempts: String(settings.max_attempts ?? ""),
    retention_days: String(settings.retention_days),
  };
}

/** Converts the fields that `form` has. */
export function parseSettingsForm(form: Partial<SettingsForm>): Partial<Settings> {
  const { deadline, max_attempts, retention_days, ...choices } = form;
  return {
    ...choices,
    ...(deadline !== undefined && { deadline: fromInputTime(deadline) }),
    ...(max_attempts !== undefined && { max_attempts: max_attempts ? Number(max_attempts) : null }),
    ...(retention_days && { retention_days: Number(retention_days) }),
  };
}

/** Throws if an input in `container` is invalid: a half-typed date would read as no deadline. */
export function assertValidInputs(container: HTMLElement | null): void {
  const input = container?.querySelector<HTMLInputElement>("input:invalid");
  if (!input) return;
  input.focus();
  throw new Error(input.validationMessage);
}

interface Props {
  readonly form: SettingsForm;
  readonly onChange: (change: Partial<SettingsForm>) => void;
  /** A drawing question has no worked key, since its reference model is never sent. */
  readonly hasSolutions: boolean;
  readonly hasAdmission: boolean;
  readonly isPublished?: boolean;
}

export function SettingsFields({ form, onChange, hasSolutions, hasAdmission, isPublished }: Props) {
  const bindField = (name: keyof SettingsForm) => ({
    className: "field",
    value: form[name],
    onChange: ({ target }: { target: { value: string } }) => onChange({ [name]: target.value }),
  });
  const delayedOptions = (
    <>
      <option value="after_deadline">After the deadline</option>
      <option value="withheld">Not until I release them</option>
    </>
  );
  const dependsOnDeadline = [form.feedback_release, hasSolutions && form.solution_release].includes(
    "after_deadline",
  );
  return (
    <>
      <div className="assignment-fields">
        <LabelledField label="Deadline, in your time zone">
          <input type="datetime-local" max="2999-12-31T23:59" {...bindField("deadline")} />
        </LabelledField>
        <LabelledField label="Attempts (the last counts)">
          <input
            type="number"
            min={1}
            max={100}
            placeholder="No limit"
            {...bindField("max_attempts")}
          />
        </LabelledField>
        <LabelledField label="Scores and feedback">
          <select {...bindField("feedback_release")}>
            <option value="now">As soon as a student submits</option>
            {delayedOptions}
          </select>
        </LabelledField>
        {hasSolutions && (
          <LabelledField label="Worked solutions">
            <select {...bindField("solution_release")}>
              {isPublished && <option value="now">Now, which ends submission</option>}
              {delayedOptions}
            </select>
          </LabelledField>
        )}
        {hasAdmission && (
          <LabelledField label="Who can start">
            <select {...bindField("admission")}>
              <option value="personal_links">Only with a personal link</option>
              <option value="class_list">Any id on the class list</option>
              <option value="open">Anyone with the link</option>
            </select>
          </LabelledField>
        )}
        {isPublished && (
          <LabelledField label="Days to keep the data">
            <input type="number" min={1} {...bindField("retention_days")} />
          </LabelledField>
        )}
      </div>
      {!form.deadline && dependsOnDeadline && (
        <p className="muted">With no deadline, “After the deadline” waits until you change it.</p>
      )}
    </>
  );
}

export function LabelledField({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: `children` is the control.
    <label className="labelled-field">
      <span>{label}</span>
      {children}
    </label>
  );
}
