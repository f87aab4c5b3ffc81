import "./drafts.css";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { fromDocument } from "@/document/file";
import { type ContentKind, isLesson } from "@/document/lesson";
import { getSlideTitle, shareEqualModels } from "@/document/lessonEdits";
import { useOpenDraft } from "@/drafts/autosave";
import { type DraftLink, getActiveLink, getDraftKind } from "@/drafts/draft";
import { importLessonEditor } from "@/drafts/lessons/lazy";
import { openAsNewDraft } from "@/drafts/links";
import type { EditedValue } from "@/drafts/openLesson";
import { zoomToFit } from "@/editor/canvas/viewport";
import { DialogFrame } from "@/session/controls/DialogFrame";
import { closeDialog } from "@/session/dialogs";
import { applyEdit } from "@/session/editor";
import { type DiagramCredentials, fetchRevision, listRevisions } from "@/session/requests/diagrams";
import { ensureLayout } from "@/session/requests/expansion";
import { type Session, useSession } from "@/session/session";
import { showError } from "@/shared/notification";
import { pluralize } from "@/shared/pluralize";
import { Thumbnail } from "@/views/Thumbnail";
import { DATE_TIME_FORMAT } from "./dateFormat";

/** Discards the query results when the dialog closes. */
const UNCACHED_QUERY_OPTIONS = { gcTime: 0, retry: false };

export default function RevisionsDialog() {
  const draft = useOpenDraft();
  const link = getActiveLink(draft);
  const kind = draft ? getDraftKind(draft) : "diagram";
  return (
    <DialogFrame title="Earlier revisions">
      <div className="sheet-body">
        <p className="muted">
          Only a shared {kind} has them, and only its owner sees them. Only some of the older ones
          are kept.
        </p>
        {link && <RevisionList kind={kind} link={link} />}
      </div>
    </DialogFrame>
  );
}

function RevisionList({ kind, link }: { kind: ContentKind; link: DraftLink }) {
  const [selectedRevision, setSelectedRevision] = useState<number>();
  const { data: entries, error } = useQuery({
    queryKey: ["revisions", link.id, link.revision],
    queryFn: () => listRevisions(kind, link),
    ...UNCACHED_QUERY_OPTIONS,
  });
  if (error) return <p className="field-error">{error.message}</p>;
  const activeRevision = selectedRevision ?? entries?.[0]?.revision;
  return (
    <div className="revisions">
      <ol aria-label="Revisions">
        {entries?.map(({ revision, saved_at, title, states = 0, slides }) => (
          <li key={revision}>
            <button
              type="button"
              className="button"
              aria-pressed={revision === activeRevision}
              onClick={() => setSelectedRevision(revision)}
            >
              {DATE_TIME_FORMAT.format(new Date(saved_at))}
              <small>
                {revision === link.revision ? "Current" : `Revision ${revision}`} ·{" "}
                {slides ? pluralize(slides, "slide") : pluralize(states, "state")} ·{" "}
                {title || "Untitled"}
              </small>
            </button>
          </li>
        ))}
      </ol>
      {activeRevision !== undefined && (
        <RevisionPreview kind={kind} credentials={link} revision={activeRevision} />
      )}
    </div>
  );
}

function RevisionPreview({
  kind,
  credentials,
  revision,
}: {
  kind: ContentKind;
  credentials: DiagramCredentials;
  revision: number;
}) {
  const session = useSession();
  const { data: value, error } = useQuery({
    queryKey: ["revision", credentials.id, revision],
    queryFn: async (): Promise<EditedValue> => {
      const content = await fetchRevision(kind, credentials, revision);
      return isLesson(content) ? content : ensureLayout(fromDocument(content));
    },
    ...UNCACHED_QUERY_OPTIONS,
  });
  const drawing = value && !isLesson(value) ? value : undefined;
  const createClickHandler = (callback: (loaded: EditedValue) => void) => () => {
    closeDialog(session);
    if (value) callback(value);
  };
  return (
    <section aria-label="Preview">
      {value && isLesson(value) ? (
        <ol className="revision-slides">
          {value.slides.map((slide, index) => (
            <li key={index}>{getSlideTitle(slide)}</li>
          ))}
        </ol>
      ) : (
        <Thumbnail drawing={drawing} labelled />
      )}
      <footer>
        <span className={error ? "field-error" : "muted"}>
          {error?.message ?? (drawing && `γ = ${drawing.discount}`)}
        </span>
        <button
          type="button"
          className="button outlined"
          disabled={!value}
          onClick={createClickHandler((loaded) => openAsNewDraft(session, loaded).catch(showError))}
        >
          Open as a new draft
        </button>
        <button
          type="button"
          className="button outlined primary"
          disabled={!value}
          onClick={createClickHandler((loaded) =>
            restoreRevision(session, loaded).catch(showError),
          )}
        >
          Restore
        </button>
      </footer>
    </section>
  );
}

/** Applies `value` as an ordinary edit, so that it becomes the newest revision. */
async function restoreRevision(session: Session, value: EditedValue): Promise<void> {
  if (isLesson(value)) {
    const { editLesson } = await importLessonEditor();
    return editLesson(session, (_, position) => [shareEqualModels(value), position]);
  }
  applyEdit(session, () => value);
  zoomToFit(session);
}
