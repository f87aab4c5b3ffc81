/** The label and tooltip of the save indicator. */

import { type Draft, getActiveLink, getRejectionMessage, hasUnsentEdits } from "@/drafts/draft";
import { STORAGE_ERROR_MESSAGE } from "@/drafts/storage";

export interface SaveStatus {
  readonly kind: "unedited" | "local" | "conflict" | "shared" | "saving" | "offline" | "failed";
  readonly label: string;
  readonly detail: string;
}

export function getSaveStatus(
  draft: Draft | undefined,
  localState: "saved" | "pending" | "failed",
  syncFailure: string | null,
  hasLinkedConflictCopy: boolean,
): SaveStatus {
  if (localState === "failed")
    return { kind: "failed", label: "Not saved", detail: STORAGE_ERROR_MESSAGE };
  const rejectionMessage = draft && getRejectionMessage(draft);
  if (rejectionMessage) {
    const detail = `Kept in this browser, but the server refuses it. ${rejectionMessage}`;
    return { kind: "failed", label: "Not sent", detail };
  }
  const isUnsent = draft !== undefined && hasUnsentEdits(draft);
  if (isUnsent && syncFailure) {
    const detail = `${syncFailure} Your edits are kept in this browser, and will be sent.`;
    return { kind: "offline", label: "Offline", detail };
  }
  if (isUnsent || localState === "pending") {
    return { kind: "saving", label: "Saving", detail: "Your latest edits are being saved." };
  }
  if (!draft) return { kind: "unedited", label: "No edits", detail: "Every edit will be saved." };
  if (hasLinkedConflictCopy) {
    const detail =
      "Kept in this browser only. Its link shows another version; Share can swap them.";
    return { kind: "conflict", label: "Not at the link", detail };
  }
  if (!getActiveLink(draft)) {
    const detail = "Kept in this browser only, which may delete it. Share or export it to be safe.";
    return { kind: "local", label: "Saved", detail };
  }
  return { kind: "shared", label: "Saved", detail: "Kept on the server and in this browser." };
}
