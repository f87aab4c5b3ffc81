import { useQuery } from "@tanstack/react-query";
import { ApiError } from "@/api/client";
import { createEditKey } from "@/drafts/draft";
import { useSingleMutation } from "@/shared/useSingleMutation";
import { RequestStatus } from "@/views/questions/RequestStatus";
import { enrolStudent, fetchAssignment, hasErrorCode } from "../api";
import { formatDate, formatTime } from "../format";
import { LabelledField } from "../SettingsFields";
import { useStudentStorage } from "./studentRecord";

const MAX_RETRY_COUNT = 3;

interface Props {
  readonly id: string;
  /** Whether the server has rejected the key in the link or in this browser. */
  readonly isKeyRejected: boolean;
  readonly onJoin: () => void;
}

export function JoinForm({ id, isKeyRejected, onJoin }: Props) {
  const storage = useStudentStorage();
  const request = useQuery({ queryKey: ["assignment", id], queryFn: () => fetchAssignment(id) });

  /** The key is stored before it is sent, so that a lost response does not lock the id. */
  async function enrolWithKey(key: string, fields: FormData) {
    storage.updateState(() => ({ pendingKey: key }));
    const body = { student_id: String(fields.get("id")), name: String(fields.get("name")) };
    await enrolStudent({ id, key }, body);
    storage.updateState(() => ({ key, pendingKey: null }));
    onJoin();
  }

  const enrolment = useSingleMutation({
    mutationFn: (fields: FormData) =>
      enrolWithKey(storage.useStore.getState().pendingKey ?? createEditKey(), fields).catch(
        (error: unknown) => {
          // The pending key was accepted for an id that the student has since corrected.
          if (!hasErrorCode(error, "key-taken")) throw error;
          return enrolWithKey(createEditKey(), fields);
        },
      ),
    retry: (failureCount, error) => !(error instanceof ApiError) && failureCount < MAX_RETRY_COUNT,
  });
  const assignment = request.data;
  if (!assignment) return <RequestStatus request={request} />;
  const needsLink = assignment.admission === "personal_links";
  return (
    <>
      <header>
        <p className="kind">Assignment</p>
        <h1>{assignment.title || "Untitled"}</h1>
      </header>
      {assignment.deadline && <p>Due {formatTime(assignment.deadline)}.</p>}
      {isKeyRejected && (
        <p className="field-error" role="alert">
          Your personal link is incomplete, or your teacher has replaced it. Use the newest one.
        </p>
      )}
      {needsLink ? (
        <p className="callout">Open the personal link that your teacher sent you.</p>
      ) : (
        <form
          className="card join-form"
          onSubmit={(event) => {
            event.preventDefault();
            enrolment.mutate(new FormData(event.currentTarget));
          }}
        >
          <LabelledField label="Student id">
            <input
              name="id"
              className="field"
              required
              maxLength={100}
              autoCapitalize="off"
              autoComplete="off"
              spellCheck={false}
            />
          </LabelledField>
          <LabelledField label="Name">
            <input name="name" className="field" required maxLength={100} autoComplete="name" />
          </LabelledField>
          <button type="submit" className="button primary" aria-busy={enrolment.isPending}>
            Start
          </button>
          {!enrolment.isIdle && <RequestStatus request={enrolment} />}
          <p className="muted">
            Only you and your teacher can see your name and scores. They are deleted on{" "}
            {formatDate(assignment.expires_at)}, unless your teacher changes that date.
          </p>
        </form>
      )}
    </>
  );
}
