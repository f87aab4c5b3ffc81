import type { Session } from "./session";
import { defineSlice } from "./slice";

/** `id` is a key of the registry's `dialogs`, or null when no dialog is open. */
export const dialogSlice = defineSlice<{ readonly id: string | null }>(() => ({ id: null }));

export function openDialog(session: Session, id: string): void {
  if (!session.registry.dialogs[id]) throw new Error(`No dialog has the id "${id}".`);
  dialogSlice.set(session, { id });
}

export function closeDialog(session: Session): void {
  dialogSlice.set(session, { id: null });
}
