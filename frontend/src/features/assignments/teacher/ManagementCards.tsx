/** The cards with which a teacher changes a published assignment. */

import { useRef, useState } from "react";
import { AsyncButton } from "@/shared/AsyncButton";
import { pluralize } from "@/shared/pluralize";
import { usePublicOrigin } from "@/views/sharing/publicOrigin";
import { AssignmentLinks } from "../AssignmentLinks";
import {
  type ClassList,
  type ClassResults,
  type Credentials,
  deleteAssignment,
  issuePersonalLinks,
  updateSettings,
} from "../api";
import { CLASS_LIST_PLACEHOLDER, downloadSpreadsheet, formatPersonalLinks } from "../classList";
import { formatDate } from "../format";
import {
  assertValidInputs,
  parseSettingsForm,
  SettingsFields,
  type SettingsForm,
  toSettingsForm,
} from "../SettingsFields";
import { removeTeacherRecord } from "../teacherRecords";
import { refreshAfter, rotateTeacherKey } from "./requests";

const DRAWING_TOPIC = "drawing";

interface Props {
  readonly teacher: Credentials;
  readonly results: ClassResults;
}

export function SettingsCard({ teacher, results }: Props) {
  const { assignment } = results;
  // Only the edited fields are sent, so that a colleague's change to another field is kept.
  const [changes, setChanges] = useState<Partial<SettingsForm>>({});
  const hasSolutions = assignment.questions[0]?.topic !== DRAWING_TOPIC;
  const container = useRef<HTMLElement>(null);

  async function saveChanges() {
    assertValidInputs(container.current);
    await refreshAfter(updateSettings(teacher, parseSettingsForm(changes)));
    setChanges({});
  }

  return (
    <section ref={container} className="card" aria-label="Settings">
      <h2>Settings</h2>
      {hasSolutions && results.are_solutions_released && (
        <p className="share-warning">
          The worked solutions are released. A student whom you give more time may have seen them.
        </p>
      )}
      <SettingsFields
        form={{ ...toSettingsForm(assignment), ...changes }}
        onChange={(change) => setChanges({ ...changes, ...change })}
        hasSolutions={hasSolutions}
        hasAdmission
        isPublished
      />
      {Object.keys(changes).length > 0 && (
        <div className="steps">
          <AsyncButton label="Save the settings" onRun={saveChanges} primary />
          <button type="button" className="button" onClick={() => setChanges({})}>
            Discard
          </button>
        </div>
      )}
    </section>
  );
}

export function LinksCard({ teacher, results }: Props) {
  const { origin } = usePublicOrigin();
  const [text, setText] = useState("");
  const unstartedIds = results.students
    .filter((each) => !each.has_started)
    .map((each) => each.student_id);

  async function downloadLinks(classList: ClassList) {
    const links = await refreshAfter(issuePersonalLinks(teacher, classList));
    downloadSpreadsheet(formatPersonalLinks(origin, teacher.id, links), "personal-links.csv");
    setText("");
  }

  return (
    <section className="card" aria-label="Links">
      <h2>Links</h2>
      <AssignmentLinks teacher={teacher} admission={results.assignment.admission} />
      <details open={results.assignment.admission === "personal_links" || undefined}>
        <summary>Personal links</summary>
        <p className="muted">
          New ids join the class list. For an id that is already on it, the earlier link stops
          working, and the work is kept.
        </p>
        <textarea
          className="field"
          aria-label="Class list"
          placeholder={CLASS_LIST_PLACEHOLDER}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <div className="steps">
          <AsyncButton
            label="Download their links"
            onRun={() => downloadLinks({ class_list: text })}
          />
          {unstartedIds.length > 0 && (
            <AsyncButton
              label="Replace the unused links"
              warning={`The links of the ${pluralize(unstartedIds.length, "student")} who have not started will stop working, and you will download new ones.`}
              onRun={() => downloadLinks({ student_ids: unstartedIds })}
            />
          )}
        </div>
      </details>
    </section>
  );
}

export function DataCard({ teacher, results, onDelete }: Props & { onDelete: () => void }) {
  async function deleteAllData() {
    await deleteAssignment(teacher);
    onDelete();
    removeTeacherRecord(teacher.id);
  }

  return (
    <section className="card" aria-label="Personal data">
      <h2>Personal data</h2>
      <p>
        All names, answers and scores are deleted on{" "}
        <strong>{formatDate(results.assignment.expires_at)}</strong>. Download the grades before
        then, or keep the data longer under Settings.
      </p>
      <div className="steps">
        <AsyncButton
          label="Replace the teacher link"
          warning="The present teacher link will stop working everywhere but in this browser. Keep a copy of the new one."
          onRun={() => rotateTeacherKey(teacher)}
        />
        <AsyncButton
          label="Delete the assignment"
          warning="Every name, answer and score will be deleted for good, and all links will stop working."
          onRun={deleteAllData}
        />
      </div>
    </section>
  );
}
