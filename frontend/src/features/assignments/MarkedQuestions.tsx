/** A student's worksheet with its marks, for both the student and the teacher. */

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { pluralize } from "@/shared/pluralize";
import { AnswerFields, FillBlanksButton } from "@/views/questions/AnswerFields";
import type { Cell } from "@/views/questions/answers";
import { Feedback } from "@/views/questions/Feedback";
import { ModelStatement } from "@/views/questions/ModelStatement";
import { NumberFormatHint, QuestionCard } from "@/views/questions/QuestionCard";
import { listCells } from "@/views/questions/QuestionCells";
import { RequestStatus } from "@/views/questions/RequestStatus";
import { WorkedAnswer } from "@/views/questions/WorkedAnswer";
import { type Answer, buildWorksheet, type Mark } from "@/views/questions/worksheet";
import type { ScoredQuestion, StudentWork } from "./api";

interface Props {
  readonly work: StudentWork;
  readonly answers: readonly Answer[];
  /** The marks of the current `answers`. */
  readonly marks: readonly Mark[];
  /** Without it, the answers are read-only. */
  readonly onChange?: (cell: Cell, text: string) => void;
  /** Replaces the line that states a question's points. */
  readonly renderPoints?: (question: ScoredQuestion) => ReactNode;
}

export function listSubmittedAnswers({ submitted_work }: StudentWork): Answer[] {
  return (submitted_work?.answers ?? []).map((answer) => ({ column: "", ...answer }));
}

export function MarkedQuestions({ work, answers, marks, onChange, renderPoints }: Props) {
  const { model, solutions, submission } = work;
  const request = useQuery({
    queryKey: ["assignment worksheet", model],
    queryFn: () => (model && work.worksheet ? buildWorksheet(model, work.worksheet) : null),
  });
  const worksheet = request.data;
  if (!worksheet) return <RequestStatus request={request} />;
  const renderDefaultPoints = ({ topic, points }: ScoredQuestion) => {
    const score = submission?.feedback?.scores[topic];
    return (
      <p className="muted">
        {score !== undefined && `${score} / `}
        {pluralize(points, "point")}
      </p>
    );
  };
  return (
    <>
      {worksheet.drawing.description && (
        <p className="description">{worksheet.drawing.description}</p>
      )}
      <ModelStatement worksheet={worksheet} />
      {onChange && <NumberFormatHint worksheet={worksheet} />}
      {worksheet.questions.map((question, index) => {
        const questionMarks = marks.filter(({ topic }) => topic === question.topic);
        const gradedMarks = questionMarks.filter(({ verdict }) => verdict !== "unreadable");
        const scoredQuestion = work.assignment.questions[index];
        return (
          <QuestionCard key={question.topic} {...{ worksheet, question, index }}>
            <fieldset disabled={!onChange}>
              <AnswerFields
                {...{ question, answers }}
                marks={questionMarks}
                onChange={(cell, text) => onChange?.(cell, text)}
              />
            </fieldset>
            <div className="steps">
              {scoredQuestion && (renderPoints ?? renderDefaultPoints)(scoredQuestion)}
              {onChange && <FillBlanksButton {...{ question, answers, onChange }} />}
            </div>
            {gradedMarks.length > 0 && (
              <Feedback
                marks={gradedMarks}
                cellCount={listCells(question).length}
                unmarkedLabel="not submitted"
              />
            )}
            {solutions && (
              <details className="solution-reveal">
                <summary>Worked solution</summary>
                <WorkedAnswer {...{ worksheet, question, solutions }} />
              </details>
            )}
          </QuestionCard>
        );
      })}
    </>
  );
}
