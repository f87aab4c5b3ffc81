/** Marking states as terminal, which deletes their outgoing transitions. */

import { removeElements } from "@/document/remove";
import { editState } from "@/document/states";
import type { Id } from "@/document/types";
import { reportEdit } from "@/session/editNotice";
import { applyEdit, getDrawing } from "@/session/editor";
import type { Session } from "@/session/session";

/** Sets the terminal flag of the states `ids` in one undo step. */
export function setTerminal(session: Session, ids: readonly Id[], terminal: boolean): void {
  const before = getDrawing(session);
  applyEdit(session, (drawing) => {
    const marked = ids.reduce((result, id) => editState(result, id, { terminal }), drawing);
    const actions = marked.actions.filter(({ state }) => terminal && ids.includes(state));
    return actions.length > 0
      ? removeElements(marked, new Set(actions.map(({ id }) => id)))
      : marked;
  });
  if (getDrawing(session).outcomes.length < before.outcomes.length)
    reportEdit(session, before, "Marked as terminal.", "since a terminal state has none");
}
