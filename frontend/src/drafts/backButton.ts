/**
 * Lets a full-window view end on the browser's Back, which would otherwise leave the drawing. The
 * view gets a history entry of its own, after the drawing's entry, for as long as it is open.
 */

import type { Session } from "@/session/session";
import { defineSlice } from "@/session/slice";
import { createRandomId } from "./draft";

interface BackButtonState {
  readonly onBack: (() => void) | null;
  /** While the view's entry is current: the id stored in the drawing's entry. */
  readonly entryId: string | null;
  /** While the view's entry is being left: its URL, which has a lesson's latest position. */
  readonly closingUrl: string | null;
}

const INITIAL_STATE: BackButtonState = { onBack: null, entryId: null, closingUrl: null };

const { get, set } = defineSlice(() => INITIAL_STATE);

/** Calls `onBack` on the next Back, instead of navigating. Returns the function that cancels this. */
export function interceptBack(root: Session, onBack: () => void): () => void {
  set(root, { onBack });
  if (!get(root).entryId) pushViewEntry(root);
  return () => {
    const { entryId, closingUrl } = get(root);
    set(root, { onBack: null });
    if (!entryId || closingUrl) return;
    set(root, { closingUrl: location.href });
    history.back();
  };
}

/** Handles a `popstate` event. Returns false if it is a navigation to another drawing. */
export function consumePopState(root: Session): boolean {
  const { onBack, entryId, closingUrl } = get(root);
  set(root, INITIAL_STATE);
  if (!entryId || history.state?.entryId !== entryId) return false;
  if (!closingUrl) {
    onBack?.();
    return true;
  }
  history.replaceState(history.state, "", closingUrl);
  // `history.back()` is asynchronous, so a view may have opened since.
  if (onBack) interceptBack(root, onBack);
  return true;
}

/** Gives up the view's entry, so that a navigation can replace it. Returns false if there is none. */
export function releaseViewEntry(root: Session): boolean {
  const { entryId } = get(root);
  set(root, INITIAL_STATE);
  return entryId !== null;
}

function pushViewEntry(root: Session): void {
  const entryId = createRandomId();
  const { state } = history;
  history.replaceState({ ...state, entryId }, "");
  history.pushState(state, "");
  set(root, { entryId });
}
