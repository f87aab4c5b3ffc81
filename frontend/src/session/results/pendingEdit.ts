import type { Session } from "../session";
import { defineSlice } from "../slice";

/**
 * True while the screen displays an edit that the drawing does not hold yet, such as a grid stroke.
 * Every result belongs to an earlier model then.
 */
export const pendingEditSlice = defineSlice(() => ({ hasPendingEdit: false }));

export function hasPendingEdit(session: Session): boolean {
  return pendingEditSlice.get(session).hasPendingEdit;
}

export function useHasPendingEdit(): boolean {
  return pendingEditSlice.useState((state) => state.hasPendingEdit);
}
