import type { Id } from "@/document/types";
import { setSelection } from "@/session/editor";
import type { Session } from "@/session/session";
import { revealElements } from "../canvas/viewport";

/** Selects `ids` and brings them into view. */
export function selectAndReveal(session: Session, ids: readonly Id[]): void {
  setSelection(session, ids);
  revealElements(session, ids);
}
