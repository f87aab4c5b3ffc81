import { useAutosave, useLinkedConflictCopy, useOpenDraft } from "@/drafts/autosave";
import { type Draft, getDraftKind, getRejectionMessage } from "@/drafts/draft";
import { takeOverLink } from "@/drafts/links";
import { navigateTo } from "@/drafts/navigation";
import { listDrafts, STORAGE_ERROR_MESSAGE, updateDraft, useDrafts } from "@/drafts/storage";
import { getDraftTitle } from "@/drafts/title";
import { useSession } from "@/session/session";
import { DismissButton } from "@/shared/DismissButton";
import { showError } from "@/shared/notification";

const INVALID_LINK_MESSAGES = {
  key: "has a new edit key, so this browser can no longer save to its link",
  deleted: "has been deleted from the server",
};

/** Storage errors, rejected saves and conflict notifications, including those of closed drafts. */
export function SaveMessages() {
  const hasFailed = useAutosave((autosave) => autosave.state === "failed");
  const openDraft = useOpenDraft();
  const rejectionMessage = openDraft && getRejectionMessage(openDraft);
  const drafts = useDrafts();
  return (
    <>
      {hasFailed && (
        <p className="card message danger">
          {STORAGE_ERROR_MESSAGE} Under My diagrams, export a backup or delete something.
        </p>
      )}
      {rejectionMessage && (
        <p className="card message danger">
          Kept in this browser, but not sent. {rejectionMessage}
        </p>
      )}
      {listDrafts(drafts)
        .filter((draft) => draft.notification)
        .map((draft) => (
          <DraftNotification
            key={draft.id}
            draft={draft}
            conflictDraft={drafts.get(draft.conflictDraftId ?? "")}
            openDraft={openDraft}
          />
        ))}
    </>
  );
}

function DraftNotification({
  draft,
  conflictDraft,
  openDraft,
}: {
  draft: Draft;
  conflictDraft?: Draft;
  openDraft?: Draft;
}) {
  const session = useSession();
  const linkedConflictCopy = useLinkedConflictCopy(draft);
  const kind = getDraftKind(draft);
  const invalidReason = draft.link?.invalidReason;
  const dismissNotification = () =>
    updateDraft(draft.id, (stored) => ({ ...stored, notification: undefined })).catch(showError);
  return (
    <div className="card message notification">
      <p>
        <b>{getDraftTitle(draft)}</b>{" "}
        {invalidReason
          ? `${INVALID_LINK_MESSAGES[invalidReason]}. Your ${kind} is safe here, as a draft.`
          : `was changed elsewhere while you edited it. Both ${kind}s are kept in My diagrams.`}
        {linkedConflictCopy && " The link shows the other one."}
      </p>
      {draft.id !== openDraft?.id && (
        <ActionButton label="Open mine" onClick={() => navigateTo(session, { draft: draft.id })} />
      )}
      {conflictDraft && conflictDraft.id !== openDraft?.id && (
        <ActionButton
          label="Open the other"
          onClick={() => navigateTo(session, { draft: conflictDraft.id })}
        />
      )}
      {linkedConflictCopy && (
        <ActionButton
          label="Put mine at the link"
          onClick={() => takeOverLink(draft.id).catch(showError)}
        />
      )}
      <DismissButton label="Dismiss" onClick={dismissNotification} />
    </div>
  );
}

function ActionButton({ label, onClick }: { label: string; onClick: () => void }) {
  return (
    <button type="button" className="button outlined" onClick={onClick}>
      {label}
    </button>
  );
}
