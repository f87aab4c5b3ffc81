import type { Diagnostic } from "@/api/types";
import { pluralize } from "@/shared/pluralize";
import { type Cell, findCellEntry, replaceAnswer } from "@/views/questions/answers";
import { listCells } from "@/views/questions/QuestionCells";
import type { Answer, Mark } from "@/views/questions/worksheet";
import { listSubmittedAnswers, MarkedQuestions } from "../MarkedQuestions";
import { useSubmission } from "./requests";
import {
  AssignmentTerms,
  PersonalLinkControls,
  type SheetProps,
  SubmissionPanel,
} from "./SubmissionPanel";
import { findDraft, useStudentStorage } from "./studentRecord";

export function AnswerSheet({ student, work }: SheetProps) {
  const storage = useStudentStorage();
  const request = useSubmission(student);
  const draftAnswers = storage.useStore((record) => findDraft(record, work.student_id)?.answers);
  const submittedAnswers = listSubmittedAnswers(work);
  const isClosed = work.closed_reason !== null;
  const answers = (isClosed && work.submission ? undefined : draftAnswers) ?? submittedAnswers;
  const cells = work.worksheet?.questions.flatMap(listCells) ?? [];
  const isUnchanged = (cell: Cell, earlierAnswers: readonly Answer[]) =>
    getText(answers, cell) === getText(earlierAnswers, cell);
  // A mark applies to the text that was sent, so it is dropped when that text is edited.
  const sentAnswers = (request.sentWork.answers ?? []) as readonly Answer[];
  const marks = [
    ...(request.problems ?? [])
      .flatMap(toUnreadableMark)
      .filter((mark) => isUnchanged(mark, sentAnswers)),
    ...(work.submission?.feedback?.marks ?? []).filter((mark) =>
      isUnchanged(mark, submittedAnswers),
    ),
  ];

  function setAnswer(cell: Cell, text: string) {
    storage.updateDraft(work.student_id, (draft) => ({
      answers: replaceAnswer(draft.answers ?? submittedAnswers, cell, text),
    }));
  }

  function submitAnswers() {
    const blankCount = cells.filter((cell) => !getText(answers, cell)).length;
    const isPartial = blankCount > 0 && blankCount < cells.length;
    const question = `Use an attempt with ${pluralize(blankCount, "answer")} left blank?`;
    if (isPartial && work.assignment.max_attempts && !confirm(question)) return;
    request.submit({ answers: [...answers] });
  }

  return (
    <main className="worksheet">
      <header>
        <p className="kind">Assignment</p>
        <h1>{work.assignment.title || "Untitled"}</h1>
      </header>
      <AssignmentTerms work={work} />
      <MarkedQuestions {...{ work, answers, marks }} onChange={isClosed ? undefined : setAnswer} />
      <div className="card screen-only">
        <SubmissionPanel
          {...{ work, request }}
          isChanged={!cells.every((cell) => isUnchanged(cell, submittedAnswers))}
          onSubmit={submitAnswers}
        />
        <PersonalLinkControls student={student} />
      </div>
    </main>
  );
}

function getText(answers: readonly Answer[], cell: Cell): string {
  return findCellEntry(answers, cell)?.text.trim() ?? "";
}

function toUnreadableMark({ code, message, path }: Diagnostic): Mark[] {
  if (code !== "unreadable") return [];
  const [, topic = "", state = "", column = ""] = path.map(String);
  return [{ topic, state, column, verdict: "unreadable", message, slips: [] }];
}
