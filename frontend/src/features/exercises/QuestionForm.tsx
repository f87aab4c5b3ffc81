import { AnswerFields, FillBlanksButton } from "@/views/questions/AnswerFields";
import { type Cell, findCellEntry } from "@/views/questions/answers";
import { Feedback } from "@/views/questions/Feedback";
import { listCells } from "@/views/questions/QuestionCells";
import { RequestStatus } from "@/views/questions/RequestStatus";
import type { Question } from "@/views/questions/worksheet";
import { setAnswer, submitAnswers, toggleSolution, useAttempt } from "./attempt";
import { RequestedSolution } from "./RequestedSolution";
import { type ExerciseWorksheet, useMarks } from "./requests";

export function QuestionForm({
  worksheet,
  question,
}: {
  worksheet: ExerciseWorksheet;
  question: Question;
}) {
  const { topic } = question;
  const { answers, submitted, revealedTopics } = useAttempt();
  const cells = listCells(question);
  const getAnswerText = (cell: Cell) => findCellEntry(answers, cell)?.text ?? "";
  // A stored attempt may answer a cell that the question no longer has.
  const submittedAnswers = submitted.filter((answer) => findCellEntry(cells, answer));
  const request = useMarks(worksheet, submittedAnswers);
  // A mark applies to the submitted text, so it is dropped when that text is edited.
  const marks = (request.data?.marks ?? []).filter(
    (mark) => findCellEntry(submittedAnswers, mark)?.text === getAnswerText(mark),
  );
  const blankCells = cells.filter((cell) => !getAnswerText(cell).trim());
  const isRevealed = revealedTopics.includes(topic);

  return (
    <>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submitAnswers(topic);
        }}
      >
        <AnswerFields question={question} answers={answers} marks={marks} onChange={setAnswer} />
        <div className="steps screen-only">
          <button
            type="submit"
            className="button primary"
            disabled={blankCells.length === cells.length}
          >
            Check
          </button>
          <FillBlanksButton question={question} answers={answers} onChange={setAnswer} />
          <button
            type="button"
            className="button outlined"
            aria-expanded={isRevealed}
            onClick={() => toggleSolution(topic)}
          >
            {isRevealed ? "Hide the answer" : "Give up and see the answer"}
          </button>
        </div>
      </form>
      <div className="screen-only" role="status">
        {submittedAnswers.length > 0 && !request.data && <RequestStatus request={request} />}
        {marks.length > 0 && <Feedback marks={marks} cellCount={cells.length} />}
      </div>
      {isRevealed && (
        <div className="solution-reveal screen-only">
          <RequestedSolution worksheet={worksheet} question={question} />
        </div>
      )}
    </>
  );
}
