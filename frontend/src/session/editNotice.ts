/** Reports edits that the user may not have intended, such as those of a single key. */

import type { Drawing } from "@/document/types";
import { pluralize } from "@/shared/pluralize";
import { getDrawing, undo } from "./editor";
import type { Session } from "./session";
import { defineSlice } from "./slice";

export interface EditNotice {
  /** The drawing before the first of the reported edits, and after the last. */
  readonly before: Drawing;
  readonly after: Drawing;
  readonly undoStepCount: number;
  /** Names the last edit. It is displayed unless elements were deleted. */
  readonly summary: string;
  /** A clause that explains the deletion. */
  readonly reason?: string;
}

export const editNoticeSlice = defineSlice<{ readonly notice?: EditNotice }>(() => ({}));

/**
 * Reports the undo step from `before` to the current drawing, unless it has been reported.
 * Consecutive steps share a notice, so that a later one cannot hide an earlier deletion.
 */
export function reportEdit(session: Session, before: Drawing, summary: string, reason?: string) {
  const after = getDrawing(session);
  const { notice: previous } = editNoticeSlice.get(session);
  if (after === before || after === previous?.after) return;
  const range =
    previous?.after === before
      ? { before: previous.before, undoStepCount: previous.undoStepCount + 1 }
      : { before, undoStepCount: 1 };
  editNoticeSlice.set(session, { notice: { ...range, after, summary, reason } });
}

export function formatEditNotice({ before, after, summary, reason }: EditNotice): string {
  const formatDeleted = (list: "states" | "outcomes" | "notes", noun: string) => {
    const count = before[list].length - after[list].length;
    return count > 0 ? [pluralize(count, noun)] : [];
  };
  const deleted = new Intl.ListFormat("en-GB").format([
    ...formatDeleted("states", "state"),
    ...formatDeleted("outcomes", "transition"),
    ...formatDeleted("notes", "note"),
  ]);
  return deleted ? `Deleted ${deleted}${reason ? `, ${reason}` : ""}.` : summary;
}

export function undoReportedEdits(session: Session, { undoStepCount }: EditNotice): void {
  for (let step = 0; step < undoStepCount; step++) undo(session);
}
