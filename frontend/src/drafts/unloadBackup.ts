/**
 * An unloading page cannot await IndexedDB. It writes its last edit to localStorage, which is small
 * but synchronous, and the next page load moves the edit to IndexedDB.
 */

import { decodeEdit, encodeEdit } from "./codec";
import { applyDraftEdit, createRandomId, type DraftEdit } from "./draft";
import { updateDrafts } from "./storage";

const KEY_PREFIX = "mdpboard.parting.";
const TAB_KEY = KEY_PREFIX + createRandomId();

let hasBackup = false;

/** Returns false if localStorage is full or unavailable. */
export function writeUnloadBackup(edit: DraftEdit): boolean {
  try {
    localStorage.setItem(TAB_KEY, JSON.stringify(encodeEdit(edit)));
    hasBackup = true;
    return true;
  } catch {
    return false;
  }
}

export function clearUnloadBackup(): void {
  if (hasBackup) localStorage.removeItem(TAB_KEY);
  hasBackup = false;
}

export async function restoreUnloadBackups(): Promise<void> {
  for (const [key, text] of Object.entries<string>(localStorage)) {
    if (!key.startsWith(KEY_PREFIX)) continue;
    const edit = decodeEdit(JSON.parse(text));
    await updateDrafts(([stored]) => [applyDraftEdit(stored, edit)], edit.id);
    localStorage.removeItem(key);
  }
}
