/** Keeps the DOM focus on the selection, for keyboard input and screen readers. */

import type { Id } from "@/document/types";
import { editorSlice, setSelection } from "@/session/editor";
import type { Session } from "@/session/session";
import { interactionSlice } from "./interaction";

export const SURFACE_ID = "canvas";

export function focusSurface(): void {
  document.getElementById(SURFACE_ID)?.focus({ preventScroll: true });
}

export function focusSelection(session: Session): void {
  const id = [...editorSlice.get(session).selection].at(-1);
  const element = document.querySelector<SVGElement>(`#${SURFACE_ID} [tabindex][data-id="${id}"]`);
  if (element) element.focus({ preventScroll: true });
  else focusSurface();
}

/** Selects and focuses `ids` as an explicit user selection, which shows the selection toolbar. */
export function selectAndFocus(session: Session, ids: Iterable<Id>): void {
  setSelection(session, ids);
  interactionSlice.set(session, { explicitlySelected: true });
  focusSelection(session);
}
