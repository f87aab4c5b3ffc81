/** Keeps a tab's view across a reload. The URL stays that of the drawing, so it is safe to share. */

import type { Session } from "../session";
import { ALL_SCOPES, applyLinkQuery, createLinkQuery } from "./query";

const STORAGE_KEY = "mdpboard.view";

/**
 * Applies the view that the page had before a reload, or else that of the URL, and from then on
 * stores the view whenever the page is hidden. The drawing must be open.
 */
export function restoreView(session: Session): void {
  const storedQuery = readStoredQuery();
  if (storedQuery === undefined) applyLinkQuery(session, location.search);
  else applyLinkQuery(session, storedQuery, ALL_SCOPES);
  addEventListener("pagehide", () => storeQuery(session));
  // A phone discards a background tab without "pagehide".
  document.addEventListener("visibilitychange", () => storeQuery(session));
}

/** Removes the stored view, which names its diagram and may name a state. */
export function clearStoredView(): void {
  try {
    sessionStorage.removeItem(STORAGE_KEY);
  } catch {
    // Storage is blocked, so it holds no view.
  }
}

/** Drafts share one URL, and differ in `history.state`. */
function getHistoryEntryId(): string {
  return JSON.stringify([location.href, history.state]);
}

function storeQuery(session: Session): void {
  const record = { entryId: getHistoryEntryId(), query: createLinkQuery(session) };
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(record));
  } catch {
    // Storage is blocked or full, so a reload opens the URL's view.
  }
}

function readStoredQuery(): string | undefined {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  // Following a link again must open the view that it names.
  if (navigation?.type === "navigate") return undefined;
  try {
    const { entryId, query } = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
    return entryId === getHistoryEntryId() ? String(query) : undefined;
  } catch {
    return undefined;
  }
}
