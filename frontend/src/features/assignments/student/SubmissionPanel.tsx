/** The parts of a student's page that a worksheet and a drawing share. */

import "@/views/sharing/share.css";
import { CircleCheck } from "lucide-react";
import { Name } from "@/scene/Name";
import { AsyncButton } from "@/shared/AsyncButton";
import { CopyField } from "@/shared/CopyField";
import { pluralize } from "@/shared/pluralize";
import type { Credentials, StudentWork } from "../api";
import { formatScore, formatTime } from "../format";
import { buildPersonalLink } from "../links";
import type { SubmissionRequest } from "./requests";
import { EMPTY_RECORD, useStudentStorage } from "./studentRecord";

export interface SheetProps {
  readonly student: Credentials;
  readonly work: StudentWork;
}

export function AssignmentTerms({ work }: Pick<SheetProps, "work">) {
  const { assignment, deadline, name, student_id: studentId } = work;
  const attempts = assignment.max_attempts && pluralize(assignment.max_attempts, "attempt");
  return (
    <p className="assignment-terms">
      <strong>
        <bdi>{name}</bdi> (<bdi>{studentId}</bdi>)
      </strong>
      <span>{deadline ? `Due ${formatTime(deadline)}` : "No deadline"}</span>
      <span>{pluralize(assignment.max_score, "point")}</span>
      {attempts && <span>{attempts}</span>}
    </p>
  );
}

interface PanelProps extends Pick<SheetProps, "work"> {
  readonly request: SubmissionRequest;
  /** Whether the work on screen differs from the latest submission. */
  readonly isChanged: boolean;
  readonly onSubmit: () => void;
}

export function SubmissionPanel({ work, request, isChanged, onSubmit }: PanelProps) {
  const { assignment, submission, closed_reason: closedReason } = work;
  const isPersisted = useStudentStorage().isPersisted();
  const attemptsLeft =
    assignment.max_attempts && assignment.max_attempts - (submission?.attempts_used ?? 0);
  const messages = new Set(request.problems?.map(({ message }) => message));
  messages.delete(closedReason ?? "");
  return (
    <section className="submission" aria-label="Submission">
      <div role="status">
        {submission && <Receipt work={work} submission={submission} />}
        {submission && isChanged && !closedReason && (
          <p className="share-warning">You have changes that are not submitted.</p>
        )}
        {request.isPending && !request.failureReason && <p className="muted">Sending…</p>}
        {request.isPending && request.failureReason && (
          <p className="field-error">
            {request.failureReason.message} Your work is not submitted yet. Keep this page open, and
            it will be sent as soon as possible.
          </p>
        )}
      </div>
      {messages.size > 0 && (
        <div className="field-error" role="alert">
          <p>This was not submitted, and no attempt was used.</p>
          {[...messages].map((message) => (
            <p key={message}>
              <Name name={message} />
            </p>
          ))}
        </div>
      )}
      {closedReason ? (
        <p className="muted">{closedReason}</p>
      ) : (
        <div className="steps">
          <button
            type="button"
            className="button primary"
            aria-busy={request.isPending}
            onClick={onSubmit}
          >
            {submission ? "Submit again" : "Submit"}
          </button>
          <span className="muted">
            {attemptsLeft ? `${pluralize(attemptsLeft, "attempt")} left. ` : ""}
            {assignment.max_attempts !== 1 && "Your last submission counts."}
          </span>
        </div>
      )}
      {!isPersisted && (
        <p className="share-warning">
          This browser cannot store your work. Copy your personal link, and submit before you leave.
        </p>
      )}
    </section>
  );
}

interface ReceiptProps extends Pick<SheetProps, "work"> {
  readonly submission: NonNullable<StudentWork["submission"]>;
}

function Receipt({ work, submission }: ReceiptProps) {
  const { feedback, problems } = submission;
  return (
    <div className="callout receipt">
      <p>
        <CircleCheck /> <strong>Submitted</strong> {formatTime(submission.submitted_at)}
      </p>
      <p>
        Receipt <code>{submission.receipt}</code>
      </p>
      {feedback ? (
        <p>
          <strong>Score: {formatScore(feedback.score, work.assignment.max_score)}</strong>
        </p>
      ) : (
        problems.length === 0 && <p className="muted">{describeFeedbackDelay(work)}</p>
      )}
      {feedback?.counterexample && (
        <p>
          <Name name={feedback.counterexample} />
        </p>
      )}
      {problems.length > 0 && (
        <p className="field-error">
          Part of it could not be read, so it used no attempt.{" "}
          {problems.map(({ message }) => message).join(" ")}
        </p>
      )}
    </div>
  );
}

function describeFeedbackDelay({ assignment, deadline, submission }: StudentWork): string {
  if (!submission?.is_marked)
    return "It is stored, and will be marked when the server is less busy.";
  return assignment.feedback_release === "after_deadline" && deadline
    ? "Your score will appear here after the deadline."
    : "Your score will appear here when your teacher releases it.";
}

export function PersonalLinkControls({ student }: Pick<SheetProps, "student">) {
  const storage = useStudentStorage();
  return (
    <details className="personal-link">
      <summary>Continue on another device, or sign out</summary>
      <p className="muted">
        Your personal link opens your submitted work anywhere, so keep it private. What you have not
        submitted stays in this browser.
      </p>
      <CopyField label="Personal link" text={buildPersonalLink(location.origin, student)} />
      <div className="steps">
        <AsyncButton
          label="Sign out"
          warning="This browser will forget your key and any work that you have not submitted. You will need your personal link to return."
          onRun={async () => storage.updateState(() => EMPTY_RECORD)}
        />
      </div>
    </details>
  );
}
