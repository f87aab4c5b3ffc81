import { Printer } from "lucide-react";
import { useEffect } from "react";
import { AsyncButton } from "@/shared/AsyncButton";
import { getExercisePath } from "@/shared/urls";
import { ModelStatement } from "@/views/questions/ModelStatement";
import { NumberFormatHint, QuestionCard } from "@/views/questions/QuestionCard";
import { RequestStatus } from "@/views/questions/RequestStatus";
import { followOtherTabs, resetAttempt } from "./attempt";
import { QuestionForm } from "./QuestionForm";
import { RequestedSolution } from "./RequestedSolution";
import { type ExerciseWorksheet, useWorksheet } from "./requests";

const IS_ANSWER_KEY = new URLSearchParams(location.search).has("answers");

/** A worksheet or its answer key. It renders no part of the editor, which could reveal values. */
export default function ExercisePage({ id }: { id: string }) {
  const request = useWorksheet(id);
  useEffect(followOtherTabs, []);
  return (
    <main className="worksheet">
      {request.data ? (
        <WorksheetContents worksheet={request.data} />
      ) : (
        <RequestStatus request={request} />
      )}
    </main>
  );
}

function WorksheetContents({ worksheet }: { worksheet: ExerciseWorksheet }) {
  const { title, description } = worksheet.drawing;
  const path = getExercisePath(worksheet.id);
  return (
    <>
      <header>
        <p className="kind">{IS_ANSWER_KEY ? "Answer key" : "Exercise"}</p>
        <h1>{title || "Untitled"}</h1>
        <button type="button" className="button outlined screen-only" onClick={() => print()}>
          <Printer /> {IS_ANSWER_KEY ? "Print the key" : "Print the worksheet"}
        </button>
        {!IS_ANSWER_KEY && <p className="print-only signature">Name</p>}
      </header>
      {description && <p className="description">{description}</p>}
      {!IS_ANSWER_KEY && (
        <p className="callout screen-only">
          This is for self-study, and is no secure exam: anyone with the link can see the answers.
          Yours are kept in this browser, and nobody else sees them.
        </p>
      )}
      <ModelStatement worksheet={worksheet} />
      {!IS_ANSWER_KEY && <NumberFormatHint worksheet={worksheet} />}
      {worksheet.questions.map((question, index) => (
        <QuestionCard key={question.topic} {...{ worksheet, question, index }}>
          {IS_ANSWER_KEY ? (
            <RequestedSolution worksheet={worksheet} question={question} />
          ) : (
            <QuestionForm worksheet={worksheet} question={question} />
          )}
        </QuestionCard>
      ))}
      <footer className="steps screen-only">
        <a href={IS_ANSWER_KEY ? path : `${path}?answers`}>
          {IS_ANSWER_KEY ? "Back to the exercise" : "See the whole answer key"}
        </a>
        {!IS_ANSWER_KEY && (
          <AsyncButton
            label="Start again"
            warning="All your answers to this exercise will be cleared."
            onRun={async () => resetAttempt()}
          />
        )}
      </footer>
    </>
  );
}
