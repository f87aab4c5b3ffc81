import { Check, CircleHelp, X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Name } from "@/scene/Name";
import { type Cell, findCellEntry } from "./answers";
import { formatCellName, listCells, QuestionCells } from "./QuestionCells";
import { findTopic } from "./topics";
import type { Answer, Mark, Question } from "./worksheet";

const VERDICT_ICONS: Record<Mark["verdict"], ReactNode> = {
  right: <Check role="img" aria-label="Right" />,
  wrong: <X role="img" aria-label="Wrong" />,
  imprecise: <CircleHelp role="img" aria-label="Needs more places" />,
  unreadable: <CircleHelp role="img" aria-label="Cannot be read" />,
};

interface Props {
  readonly question: Question;
  readonly answers: readonly Answer[];
  /** The marks of the current `answers`. */
  readonly marks: readonly Mark[];
  readonly onChange: (cell: Cell, text: string) => void;
}

/** The input and the verdict of each cell of `question`. */
export function AnswerFields({ question, answers, marks, onChange }: Props) {
  const getAnswerText = (cell: Cell) => findCellEntry(answers, cell)?.text ?? "";
  return (
    <QuestionCells question={question}>
      {(cell) => {
        const verdict = findCellEntry(marks, cell)?.verdict;
        const choices = question.rows.find(({ state }) => state === cell.state)?.choices;
        const verdictIcon = (
          <span className="verdict-icon screen-only">{verdict && VERDICT_ICONS[verdict]}</span>
        );
        return (
          <div className="answer" data-verdict={verdict}>
            {choices ? (
              <ChoicePicker
                {...{ choices, cell, verdictIcon, onChange }}
                text={getAnswerText(cell)}
              />
            ) : (
              <input
                type="text"
                className="field"
                aria-label={formatCellName(cell)}
                aria-invalid={verdict && verdict !== "right"}
                autoComplete="off"
                autoCapitalize="off"
                spellCheck={false}
                value={getAnswerText(cell)}
                onChange={({ target }) => onChange(cell, target.value)}
              />
            )}
            {!choices && verdictIcon}
          </div>
        );
      }}
    </QuestionCells>
  );
}

/** Fills the blank cells of a matrix with 0. It renders nothing for other questions. */
export function FillBlanksButton({
  question,
  answers,
  onChange,
}: Pick<Props, "question" | "answers" | "onChange">) {
  const blankCells = listCells(question).filter(
    (cell) => !findCellEntry(answers, cell)?.text.trim(),
  );
  if (!findTopic(question.topic)?.isMatrix || blankCells.length === 0) return null;
  return (
    <button
      type="button"
      className="button outlined"
      onClick={() => {
        for (const cell of blankCells) onChange(cell, "0");
      }}
    >
      Fill the blanks with 0
    </button>
  );
}

interface ChoicePickerProps extends Pick<Props, "onChange"> {
  readonly choices: readonly string[];
  readonly cell: Cell;
  readonly text: string;
  /** It follows the selected choice, since beside another it would mislead. */
  readonly verdictIcon: ReactNode;
}

function ChoicePicker({ choices, cell, text, verdictIcon, onChange }: ChoicePickerProps) {
  const groupName = useId();
  return (
    <fieldset aria-label={formatCellName(cell)}>
      {choices.map((choice) => (
        <span key={choice} className="answer-choice">
          <label className="check">
            <input
              type="radio"
              name={groupName}
              checked={text === choice}
              onChange={() => onChange(cell, choice)}
            />
            <Name name={choice} />
          </label>
          {text === choice ? verdictIcon : <span className="verdict-icon screen-only" />}
        </span>
      ))}
    </fieldset>
  );
}
