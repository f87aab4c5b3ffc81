/**
 * Routing between drawings. Each navigation adds a history entry, so Back reopens the previous one.
 */

import { queryClient } from "@/api/client";
import { EMPTY_DRAWING } from "@/document/drawing";
import { fromDocument } from "@/document/file";
import { type ContentKind, isLesson, type Lesson } from "@/document/lesson";
import type { Drawing, GridSpec } from "@/document/types";
import { zoomToFit } from "@/editor/canvas/viewport";
import { waitForPendingChanges } from "@/editor/grid/changeQueue";
import { fitToNarrowScreen } from "@/scene/narrowScreen";
import { commitGesture, loadDrawing } from "@/session/editor";
import { closeChildSession } from "@/session/lifecycle";
import { discardSuspendedRuns } from "@/session/methods";
import { setMode } from "@/session/permissions";
import { fetchShared } from "@/session/requests/diagrams";
import { ensureLayout } from "@/session/requests/expansion";
import { getExampleLessonQuery, getExampleQuery } from "@/session/requests/gallery";
import type { Session } from "@/session/session";
import { defineSlice } from "@/session/slice";
import { pausePlayback } from "@/session/stepping";
import { decodeView } from "@/session/view/query";
import { clearStoredView } from "@/session/view/reload";
import { showError, showNotification } from "@/shared/notification";
import { getLinkPath } from "@/shared/urls";
import { autosaveSlice, getOpenDraft, markSaved, saveNow } from "./autosave";
import { consumePopState, releaseViewEntry } from "./backButton";
import { type Draft, getActiveLink, getDraftKind } from "./draft";
import { storeEditKey } from "./editLink";
import { importLessonEditor, importLessonPlayer } from "./lessons/lazy";
import { ensureLayoutWithStatus } from "./opening";
import { openLessonSlice, type PreparedContent } from "./openLesson";
import { listDrafts, useDrafts } from "./storage";
import { fetchViewedDiagram, type ViewedDiagram, viewedDiagramSlice } from "./viewedDiagram";

/** `draft: null` is a new drawing: empty, or generated from `grid`. Stored in `history.state`. */
export type NavigationTarget =
  | { readonly example: string; readonly kind?: ContentKind }
  | { readonly diagram: string; readonly kind?: ContentKind }
  | { readonly draft: string | null; readonly grid?: GridSpec };

interface LoadedTarget extends PreparedContent {
  readonly draft?: Draft;
  readonly viewedDiagram?: ViewedDiagram;
}

const DEFAULT_EXAMPLE = "student-mdp";
const EXAMPLE_ROUTES = { diagram: "examples", lesson: "lessons" };
const UNSAVED_WARNING =
  "This diagram could not be saved in the browser. Leave it, and lose its changes?";
const INVALID_KEY_MESSAGE =
  "The key in that edit link does not work: it is incomplete, or has been replaced.";

/** Counts navigations, so that a slow one cannot override a later one. */
const navigationSlice = defineSlice(() => ({ count: 0 }));

/** Resolves once the first drawing is open. */
export function startRouting(session: Session): Promise<void> {
  window.addEventListener("popstate", () => {
    if (!consumePopState(session)) navigateToCurrentUrl(session);
  });
  autosaveSlice.subscribe(session, ({ draftId }, previous) => {
    if (draftId !== previous.draftId) syncUrlWithDraft(session);
  });
  useDrafts.subscribe((drafts, previous) => {
    const id = autosaveSlice.get(session).draftId ?? "";
    const [currentDraft, previousDraft] = [drafts.get(id), previous.get(id)];
    if (previousDraft && !currentDraft) closeDrawing(session);
    else if (getActiveLink(currentDraft)?.id !== getActiveLink(previousDraft)?.id)
      syncUrlWithDraft(session);
  });
  return navigateToCurrentUrl(session);
}

export function navigateTo(session: Session, target: NavigationTarget): Promise<void> {
  return navigate(session, target, "pushState");
}

async function navigateToCurrentUrl(session: Session): Promise<void> {
  const target = getTargetFromUrl();
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key !== null && "diagram" in target)
    await consumeUrlKey(target.kind ?? "diagram", target.diagram, key).catch(showError);
  await navigate(session, target, "replaceState");
}

/** If validating or storing `key` throws, it stays in the URL so that a reload can retry. */
async function consumeUrlKey(kind: ContentKind, id: string, key: string): Promise<void> {
  if (!(await storeEditKey(kind, { id, key }))) showNotification(INVALID_KEY_MESSAGE);
  history.replaceState(null, "", location.pathname + location.search);
}

function getTargetFromUrl(): NavigationTarget {
  const [, route = "", name] = location.pathname.split("/");
  const isLink = route === "d" || route === "l";
  const kind = route === "l" || route === "lessons" ? "lesson" : "diagram";
  const historyState: NavigationTarget | null = history.state;
  if (historyState && "draft" in historyState) {
    // If the draft has been removed, fall through to its shared diagram on the server.
    if (!isLink || useDrafts.getState().has(historyState.draft ?? "")) return historyState;
  }
  if (isLink && name) return { diagram: name, kind };
  if (route === EXAMPLE_ROUTES[kind] && name) return { example: name, kind };
  const [newest] = listDrafts();
  return newest ? { draft: newest.id } : { example: DEFAULT_EXAMPLE };
}

/** Sets the URL to the open draft's: its view link if it is shared, and otherwise "/". */
function syncUrlWithDraft(session: Session): void {
  const { draftId } = autosaveSlice.get(session);
  if (draftId) writeUrl({ draft: draftId }, getOpenDraft(session), "replaceState");
}

function writeUrl(
  target: NavigationTarget,
  draft: Draft | undefined,
  historyMethod: HistoryMethod,
): void {
  const diagram = "diagram" in target ? target.diagram : getActiveLink(draft)?.id;
  const kind = "draft" in target ? draft && getDraftKind(draft) : target.kind;
  const example =
    "example" in target ? `/${EXAMPLE_ROUTES[kind ?? "diagram"]}/${target.example}` : "/";
  const path = diagram ? getLinkPath(kind ?? "diagram", diagram) : example;
  const keepsUrl = historyMethod === "replaceState" && path === location.pathname;
  history[historyMethod](target, "", keepsUrl ? location.href : path);
}

type HistoryMethod = "pushState" | "replaceState";

async function navigate(
  session: Session,
  target: NavigationTarget,
  historyMethod: HistoryMethod,
): Promise<void> {
  const navigationId = navigationSlice.get(session).count + 1;
  navigationSlice.set(session, { count: navigationId });
  await waitForPendingChanges(session);
  await saveNow(session);
  const loaded = await loadTarget(
    session,
    target,
    historyMethod === "replaceState" ? location.search : "",
  ).catch(showError);
  // The previous drawing remained editable during the fetch.
  await waitForPendingChanges(session);
  if (!loaded || navigationId !== navigationSlice.get(session).count) return;
  commitGesture(session);
  if (!(await saveNow(session)) && !confirm(UNSAVED_WARNING)) return;
  const openedTarget = loaded.draft ? { draft: loaded.draft.id } : target;
  writeUrl(openedTarget, loaded.draft, releaseViewEntry(session) ? "replaceState" : historyMethod);
  openLoadedTarget(session, loaded);
}

/** Opens an empty drawing after this tab or another has removed the open draft. */
function closeDrawing(session: Session): void {
  clearStoredView();
  releaseViewEntry(session);
  writeUrl({ draft: null }, undefined, "replaceState");
  openLoadedTarget(session, prepareDrawing(session, EMPTY_DRAWING));
}

function openLoadedTarget(session: Session, loaded: LoadedTarget): void {
  closeChildSession(session);
  pausePlayback(session);
  discardSuspendedRuns(session);
  setMode(session, loaded.viewedDiagram ? "explore" : "edit");
  viewedDiagramSlice.set(session, { diagram: loaded.viewedDiagram ?? null, pollFailure: null });
  markSaved(session, loaded.draft, loaded.value);
  loaded.show();
  zoomToFit(session);
}

/** `urlQuery` may name the slide at which a lesson opens. */
async function loadTarget(
  session: Session,
  target: NavigationTarget,
  urlQuery: string,
): Promise<LoadedTarget> {
  const prepareLesson = async (lesson: Lesson) =>
    (await importLessonEditor()).prepareLesson(session, lesson, urlQuery);
  if ("example" in target) {
    if (target.kind === "lesson")
      return prepareLesson(await queryClient.fetchQuery(getExampleLessonQuery(target.example)));
    const { drawing, view } = await queryClient.fetchQuery(getExampleQuery(target.example));
    return prepareDrawing(
      session,
      fitToNarrowScreen(await ensureLayoutWithStatus(session, drawing)),
      view,
    );
  }
  if ("diagram" in target) {
    const linkedDraft = listDrafts().find((draft) => getActiveLink(draft)?.id === target.diagram);
    if (linkedDraft) return loadTarget(session, { draft: linkedDraft.id }, urlQuery);
    if (target.kind === "lesson") return loadViewedLesson(session, target.diagram, prepareLesson);
    const viewedDiagram = await fetchViewedDiagram(target.diagram, (drawing) =>
      ensureLayoutWithStatus(session, drawing),
    );
    return { ...prepareDrawing(session, viewedDiagram.original), viewedDiagram };
  }
  if (target.grid)
    return prepareDrawing(session, await ensureLayout({ ...EMPTY_DRAWING, grid: target.grid }));
  const draft = useDrafts.getState().get(target.draft ?? "");
  if (draft) {
    const { content } = draft;
    if (isLesson(content)) return { ...(await prepareLesson(content)), draft };
    return {
      ...prepareDrawing(session, await ensureLayoutWithStatus(session, fromDocument(content))),
      draft,
    };
  }
  if (target.draft !== null)
    showNotification("That diagram has been deleted, or this release cannot read it.");
  return prepareDrawing(session, EMPTY_DRAWING);
}

/** Without the edit key, a lesson opens in the reader. */
async function loadViewedLesson(
  session: Session,
  id: string,
  prepareLesson: (lesson: Lesson) => Promise<PreparedContent>,
): Promise<LoadedTarget> {
  const [{ content, revision, frozen }, { startPlayer }] = await Promise.all([
    fetchShared("lesson", id),
    importLessonPlayer(),
  ]);
  const prepared = await prepareLesson(content as Lesson);
  function show() {
    prepared.show();
    startPlayer(session, "read");
  }
  // The lesson's editor sets `original` whenever it opens a slide.
  const viewedDiagram = { kind: "lesson", id, revision, frozen, original: EMPTY_DRAWING } as const;
  return { ...prepared, show, viewedDiagram };
}

/** `view` is the query string of the initial view. */
function prepareDrawing(session: Session, drawing: Drawing, view = ""): PreparedContent {
  function show() {
    openLessonSlice.set(session, { lesson: null });
    loadDrawing(session, drawing);
    decodeView(session, view, ["drawing"]);
  }
  return { value: drawing, show };
}
