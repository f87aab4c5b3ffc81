import "@/views/questions/worksheet.css";
import "../assignments.css";
import { Presentation, X } from "lucide-react";
import { useState } from "react";
import { ApiError } from "@/api/client";
import { pluralize } from "@/shared/pluralize";
import { RequestStatus } from "@/views/questions/RequestStatus";
import type { ClassResults, Credentials } from "../api";
import { formatTime } from "../format";
import { PROJECTION_QUERY } from "../links";
import { GradeDownloads } from "./GradeDownloads";
import { DataCard, LinksCard, SettingsCard } from "./ManagementCards";
import { useClassResults } from "./requests";
import { Statistics } from "./Statistics";
import { StudentDetail } from "./StudentDetail";
import { StudentTable } from "./StudentTable";

export default function TeacherPage({ id }: { readonly id: string }) {
  const [isDeleted, setIsDeleted] = useState(false);
  return (
    <main className="worksheet teacher-page">
      {isDeleted ? (
        <p role="status">The assignment is deleted, with all its names and answers.</p>
      ) : (
        <PolledResults id={id} onDelete={() => setIsDeleted(true)} />
      )}
    </main>
  );
}

function PolledResults({ id, onDelete }: { id: string; onDelete: () => void }) {
  const { request, hasKey } = useClassResults(id);
  if (!hasKey)
    return (
      <p className="callout">
        This browser does not have the assignment’s teacher key. Open the whole teacher link. If it
        is lost, the server’s administrator can issue another.
      </p>
    );
  if (!request.data || request.error instanceof ApiError)
    return <RequestStatus request={request} />;
  return (
    <>
      {request.failureReason && <RequestStatus request={request} />}
      <Results {...request.data} onDelete={onDelete} />
    </>
  );
}

interface ResultsProps {
  readonly teacher: Credentials;
  readonly results: ClassResults;
  readonly onDelete: () => void;
}

function Results({ teacher, results, onDelete }: ResultsProps) {
  const [isProjected, setIsProjected] = useState(location.search === PROJECTION_QUERY);
  const [selectedNumber, setSelectedNumber] = useState<number>();
  const { assignment, students } = results;
  const title = assignment.title || "Untitled";
  const selectedStudent = students.find(({ number }) => number === selectedNumber);

  function toggleProjection() {
    // In the URL, so that a reload does not put the names on the projector.
    history.replaceState(null, "", location.pathname + (isProjected ? "" : PROJECTION_QUERY));
    setIsProjected(!isProjected);
  }

  function selectStudent(number: number | undefined) {
    setSelectedNumber(number);
    scrollTo(0, 0);
  }

  if (selectedStudent)
    return (
      <StudentDetail
        teacher={teacher}
        student={selectedStudent}
        onClose={() => selectStudent(undefined)}
      />
    );
  const header = (
    <header>
      <p className="kind">Results</p>
      <h1>{title}</h1>
      <button type="button" className="button outlined" onClick={toggleProjection}>
        {isProjected ? <X /> : <Presentation />}
        {isProjected ? "Stop projecting" : "Project without names"}
      </button>
    </header>
  );
  return (
    <>
      {header}
      <Statistics results={results} isProjected={isProjected} />
      {!isProjected && (
        <>
          <section className="card" aria-label="Students">
            <h2>Students</h2>
            <p className="muted">
              {assignment.deadline ? `Due ${formatTime(assignment.deadline)}.` : "No deadline."}
              {results.are_solutions_released && " Submission has ended."}
            </p>
            <GradeDownloads teacher={teacher} title={title} />
            {results.unmarked_count > 0 && (
              <p className="share-warning">
                {pluralize(results.unmarked_count, "submission")} still to be marked. If the server
                stays busy, a download leaves those scores empty.
              </p>
            )}
            <StudentTable results={results} onSelect={selectStudent} />
          </section>
          <SettingsCard teacher={teacher} results={results} />
          <LinksCard teacher={teacher} results={results} />
          <DataCard teacher={teacher} results={results} onDelete={onDelete} />
        </>
      )}
    </>
  );
}
