/** The controls that choose among the readings of an ambiguous file or pasted table. */

import "./choiceForm.css";
import { useId } from "react";
import { type Choices, getColumnKey, isColumnKey, updateChoices } from "@/api/choices";
import type { Question, TablePreview } from "@/api/types";

const MAX_QUESTIONS = 50;
const MAX_RADIO_OPTIONS = 5;

interface Props {
  readonly choices: Choices;
  readonly onChange: (choices: Choices) => void;
}

/** One control for each question. */
export function QuestionList({
  questions,
  choices,
  onChange,
}: Props & { readonly questions: readonly Question[] }) {
  const groupId = useId();
  // Answered questions stay in place, so each answer reveals one more of a long list.
  const visibleCount = MAX_QUESTIONS + Object.keys(choices).length;
  return questions.slice(0, visibleCount).map(({ key, message, options }) => {
    const choose = (value: string) => onChange(updateChoices(choices, { [key]: value }));
    return (
      <fieldset key={key} className="choice-question" data-answered={key in choices}>
        <legend>{message}</legend>
        {options.length > MAX_RADIO_OPTIONS ? (
          <OptionSelect label={message} options={options} value={choices[key]} onChange={choose} />
        ) : (
          options.map(({ value, label }) => (
            <label key={value}>
              <input
                type="radio"
                name={`${groupId}${key}`}
                checked={choices[key] === value}
                onChange={() => choose(value)}
              />
              {label}
            </label>
          ))
        )}
      </fieldset>
    );
  });
}

/** The first cells of a table, with a role selector on each column. */
export function ColumnRoles({
  table,
  choices,
  onChange,
}: Props & { readonly table: TablePreview }) {
  const { headings, rows, options } = table;
  const columns = table.roles.map((role, index) => {
    const key = getColumnKey(index);
    return { key, index, role: choices[key] ?? role ?? undefined };
  });
  // Without headings the roles are inferred together, so changing one must not lose the others.
  const inferredRoles = columns.flatMap(({ key, role }) =>
    role && headings.length === 0 ? [[key, role] as const] : [],
  );
  const chooseRole = (key: string, role: string) =>
    onChange(updateChoices(choices, { ...Object.fromEntries(inferredRoles), [key]: role }));
  return (
    <div className="column-roles">
      <table aria-label="Columns">
        <thead>
          <tr>
            {columns.map(({ key, index, role }) => (
              <th key={key} scope="col">
                <OptionSelect
                  label={`Role of column ${index + 1}`}
                  options={options}
                  value={role}
                  onChange={(value) => chooseRole(key, value)}
                />
                {headings[index]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows.entries()].map(([rowIndex, cells]) => (
            <tr key={rowIndex}>
              {columns.map(({ key, index, role }) => (
                <td key={key} data-ignored={role === "ignore"}>
                  {cells[index]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Returns the questions that `ColumnRoles` does not already ask. */
export function omitColumnQuestions(questions: readonly Question[]): Question[] {
  return questions.filter(({ key }) => !isColumnKey(key));
}

interface OptionSelectProps {
  readonly label: string;
  readonly options: Question["options"];
  readonly value: string | undefined;
  readonly onChange: (value: string) => void;
}

function OptionSelect({ label, options, value, onChange }: OptionSelectProps) {
  return (
    <select
      className="field"
      aria-label={label}
      aria-invalid={value === undefined}
      value={value ?? ""}
      onChange={({ target }) => onChange(target.value)}
    >
      {value === undefined && <option value="">Choose…</option>}
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}
