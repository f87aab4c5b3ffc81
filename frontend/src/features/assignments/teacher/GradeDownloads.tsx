import { useState } from "react";
import { queryClient, ServerUnavailableError } from "@/api/client";
import { AsyncButton } from "@/shared/AsyncButton";
import { downloadFile, toFileStem } from "@/shared/download";
import { type CanvasIdColumn, type Credentials, fetchGrades } from "../api";
import { downloadSpreadsheet } from "../classList";

const MAX_RETRY_COUNT = 10;

/** Retries while the server responds with 503. */
function fetchGradesWithRetry(teacher: Credentials, idColumn?: CanvasIdColumn) {
  return queryClient.fetchQuery({
    queryKey: ["grades", teacher.id, idColumn],
    queryFn: () => fetchGrades(teacher, idColumn),
    staleTime: 0,
    gcTime: 0,
    retry: (failureCount, error) =>
      error instanceof ServerUnavailableError &&
      error.isTransient &&
      failureCount < MAX_RETRY_COUNT,
  });
}

export function GradeDownloads({ teacher, title }: { teacher: Credentials; title: string }) {
  const [idColumn, setIdColumn] = useState<CanvasIdColumn>("sis_user_id");
  const stem = toFileStem(title);
  return (
    <div className="steps">
      <AsyncButton
        label="Download grades"
        onRun={async () =>
          downloadSpreadsheet(await fetchGradesWithRetry(teacher), `${stem}-grades.csv`)
        }
      />
      <AsyncButton
        label="Download for Canvas"
        onRun={async () =>
          downloadFile(
            new Blob([await fetchGradesWithRetry(teacher, idColumn)]),
            `${stem}-canvas.csv`,
          )
        }
      />
      <label className="inline-field muted">
        with the ids as
        <select
          className="field"
          value={idColumn}
          onChange={({ target }) => setIdColumn(target.value as CanvasIdColumn)}
        >
          <option value="sis_user_id">SIS User ID</option>
          <option value="sis_login_id">SIS Login ID</option>
          <option value="id">ID</option>
        </select>
      </label>
    </div>
  );
}
