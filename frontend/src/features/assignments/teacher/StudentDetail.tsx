import "@/shared/dialogs.css";
import { useQuery } from "@tanstack/react-query";
import { ArrowLeft } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { fromDocument, type MdpDocument } from "@/document/file";
import { Name } from "@/scene/Name";
import { ensureLayout } from "@/session/requests/expansion";
import { AsyncButton } from "@/shared/AsyncButton";
import { CopyField } from "@/shared/CopyField";
import { pluralize } from "@/shared/pluralize";
import { RequestStatus } from "@/views/questions/RequestStatus";
import { usePublicOrigin } from "@/views/sharing/publicOrigin";
import { Thumbnail } from "@/views/Thumbnail";
import {
  type Credentials,
  issuePersonalLinks,
  removeStudent,
  resetStudent,
  type ScoredQuestion,
  type StudentResult,
  type StudentWork,
  updateStudent,
} from "../api";
import { formatParameters, formatScore, formatTime, fromInputTime, toInputTime } from "../format";
import { buildPersonalLink } from "../links";
import { listSubmittedAnswers, MarkedQuestions } from "../MarkedQuestions";
import { assertValidInputs } from "../SettingsFields";
import { refreshAfter, useStudentDetail } from "./requests";

interface StudentProps {
  readonly teacher: Credentials;
  readonly student: StudentResult;
}

/** One student's latest submission, with the teacher's controls. */
export function StudentDetail({ onClose, ...props }: StudentProps & { onClose: () => void }) {
  const { teacher, student } = props;
  const request = useStudentDetail(teacher, student.number, student.receipt);
  const work = request.data?.work;
  const renderPoints = (question: ScoredQuestion) => (
    <CorrectionField {...props} question={question} />
  );
  return (
    <>
      <header>
        <p className="kind">{student.student_id}</p>
        <h1>{student.name || "No name"}</h1>
        <button type="button" className="button outlined" onClick={onClose}>
          <ArrowLeft /> All students
        </button>
      </header>
      {!work && <RequestStatus request={request} />}
      {work && <StudentSummary {...props} work={work} />}
      {work?.drawing_task && <SubmittedDrawing work={work} renderPoints={renderPoints} />}
      {work?.worksheet && (
        <MarkedQuestions
          work={work}
          answers={listSubmittedAnswers(work)}
          marks={work.submission?.feedback?.marks ?? []}
          renderPoints={renderPoints}
        />
      )}
    </>
  );
}

function StudentSummary({ teacher, student, work }: StudentProps & { work: StudentWork }) {
  const { origin } = usePublicOrigin();
  const [newKey, setNewKey] = useState<string>();
  const { number, score, submitted_at: submittedAt } = student;
  const variant = formatParameters(student.parameters);

  async function issueLink() {
    const [link] = await issuePersonalLinks(teacher, { student_ids: [student.student_id] });
    setNewKey(link?.student_key);
  }

  return (
    <section className="card" aria-label="Summary">
      <p className="assignment-terms">
        {score !== null && <strong>Score: {formatScore(score, work.assignment.max_score)}</strong>}
        <span>{submittedAt ? `Submitted ${formatTime(submittedAt)}` : "Nothing submitted"}</span>
        <span>{pluralize(student.attempts_used, "attempt")}</span>
        {variant && <span>{variant}</span>}
        {student.receipt && <code>{student.receipt}</code>}
      </p>
      {work.submission?.problems.map(({ message }, index) => (
        <p key={index} className="field-error">
          {message}
        </p>
      ))}
      {work.assignment.deadline && <ExtensionField teacher={teacher} student={student} />}
      <div className="steps">
        <AsyncButton
          label="Make a personal link"
          warning="This is for a student who has lost access. Their earlier link and browser will stop working, and their work is kept."
          onRun={issueLink}
        />
        <AsyncButton
          label="Reset this student"
          warning="Their submissions and your corrections will be deleted, and they get all their attempts back."
          onRun={() => refreshAfter(resetStudent(teacher, number))}
        />
        <AsyncButton
          label="Remove this student"
          warning="Their name and all their work will be deleted, and the id becomes free."
          onRun={() => refreshAfter(removeStudent(teacher, number))}
        />
      </div>
      {newKey && (
        <CopyField
          label="Personal link"
          text={buildPersonalLink(origin, { ...teacher, key: newKey })}
        />
      )}
    </section>
  );
}

function ExtensionField({ teacher, student }: StudentProps) {
  const savedText = toInputTime(student.extension);
  const [text, setText] = useState(savedText);
  const container = useRef<HTMLDivElement>(null);

  async function saveExtension() {
    assertValidInputs(container.current);
    await refreshAfter(updateStudent(teacher, student.number, { extension: fromInputTime(text) }));
  }

  return (
    <div ref={container} className="steps">
      <label className="inline-field">
        Extended deadline
        <input
          type="datetime-local"
          className="field"
          max="2999-12-31T23:59"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
      {text !== savedText && <AsyncButton label="Save the extension" onRun={saveExtension} />}
    </div>
  );
}

function CorrectionField({
  teacher,
  student,
  question,
}: StudentProps & { question: ScoredQuestion }) {
  const { topic, points } = question;
  const [text, setText] = useState<string>();

  async function saveCorrection(score: number | null) {
    await refreshAfter(updateStudent(teacher, student.number, { corrections: { [topic]: score } }));
    setText(undefined);
  }

  return (
    <>
      <label className="inline-field">
        <input
          type="number"
          className="field"
          aria-label="Points earned"
          min={0}
          max={points}
          step="any"
          value={text ?? student.scores[topic] ?? ""}
          onChange={({ target }) => setText(target.value)}
        />
        of {pluralize(points, "point")}
      </label>
      {text && <AsyncButton label="Correct the score" onRun={() => saveCorrection(Number(text))} />}
      {Object.hasOwn(student.corrections, topic) && (
        <AsyncButton label="Undo the correction" onRun={() => saveCorrection(null)} />
      )}
    </>
  );
}

interface DrawingProps {
  readonly work: StudentWork;
  readonly renderPoints: (question: ScoredQuestion) => ReactNode;
}

function SubmittedDrawing({ work, renderPoints }: DrawingProps) {
  const model = work.submitted_work?.model;
  const feedback = work.submission?.feedback;
  const [question] = work.assignment.questions;
  return (
    <section className="card submitted-drawing" aria-label="Diagram">
      <p className="description">{work.drawing_task?.description}</p>
      {model && <ModelPreview model={model} />}
      {feedback && !work.submission?.problems.length && (
        <p className="callout">
          <Name name={feedback.counterexample ?? "This is equivalent to your model."} />
        </p>
      )}
      <div className="steps">{question && renderPoints(question)}</div>
    </section>
  );
}

function ModelPreview({ model }: { model: MdpDocument }) {
  const { data: drawing } = useQuery({
    queryKey: ["submitted drawing", model],
    queryFn: () => ensureLayout(fromDocument(model)),
    gcTime: 0,
  });
  return (
    <>
      <Thumbnail drawing={drawing} labelled />
      <p>
        γ = {model.discount}, and{" "}
        {model.objective === "min" ? "costs are minimised" : "rewards are maximised"}.
      </p>
    </>
  );
}
