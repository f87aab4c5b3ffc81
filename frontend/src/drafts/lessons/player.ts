/**
 * Plays the open lesson, in the projection or the reader. Each step has its own child session.
 * Those of the adjacent steps are opened in advance, so that a click waits for no request.
 */

import { FIRST_POSITION, type Lesson, type LessonPosition, type Slide } from "@/document/lesson";
import { clampPosition, getAdjacentPosition, getSlide, getView } from "@/document/lessonEdits";
import { getViewValues } from "@/document/slideValues";
import type { Drawing } from "@/document/types";
import { getDrawing, loadDrawing } from "@/session/editor";
import { closeChildSession, createEmptySession, showChildSession } from "@/session/lifecycle";
import { hasPermission } from "@/session/permissions";
import { advancePreparedPoll } from "@/session/preparedPoll";
import { solverSlice, startSolver } from "@/session/results/solver";
import { getRootSession, type Session } from "@/session/session";
import { defineSlice } from "@/session/slice";
import { pausePlayback } from "@/session/stepping";
import { isDrawingModified, whatIfSlice } from "@/session/whatIf";
import { isSameContent } from "../draft";
import { getOpenLesson, openLessonSlice } from "../openLesson";
import { openPosition } from "./editor";
import { fetchSlideDrawing, showSlideLabel, showStep } from "./slideView";
import { writePositionToUrl } from "./urlPosition";

type PlayerMode = "present" | "read";

interface Destination extends LessonPosition {
  /** A slide's question is asked only when the slide is entered forwards. */
  readonly asksQuestion: boolean;
}

/** A session that displays a step. */
interface LoadedStep extends Destination {
  readonly key: number;
  /** The slide as it was when the session was opened. */
  readonly content: Slide;
  readonly session: Session;
  readonly controller: AbortController;
}

interface PlayerState {
  /** Null while no lesson is playing. Aborting it closes every step's session. */
  readonly controller: AbortController | null;
  readonly mode: PlayerMode;
  /** The step on screen. */
  readonly position: LessonPosition;
  /** The step that was last requested. It is `position` itself once its model has loaded. */
  readonly target: LessonPosition;
  readonly current: LoadedStep | null;
  /** The current step and the prefetched ones. */
  readonly loadedSteps: readonly LoadedStep[];
  readonly nextKey: number;
  /** Set by a presentation, since the editor that follows it may still be on the projector. */
  readonly areNotesHidden: boolean;
}

/** The new step is painted before the main thread starts on its neighbours. */
const PREFETCH_DELAY_MS = 150;

export const playerSlice = defineSlice<PlayerState>(
  () => ({
    controller: null,
    mode: "read",
    position: FIRST_POSITION,
    target: FIRST_POSITION,
    current: null,
    loadedSteps: [],
    nextKey: 0,
    areNotesHidden: false,
  }),
  { isShared: true },
);

const { get, set } = playerSlice;

/** Starts at the step that is playing, or else at the one that `root` has open. */
export async function startPlayer(root: Session, mode: PlayerMode): Promise<void> {
  if (get(root).controller && get(root).mode === mode) return;
  const { position } = get(root).controller ? get(root) : openLessonSlice.get(root);
  get(root).controller?.abort();
  const controller = new AbortController();
  const unsubscribe = openLessonSlice.subscribe(root, ({ lesson }, previous) => {
    if (lesson && lesson !== previous.lesson) applyLessonEdit(root, lesson);
  });
  controller.signal.addEventListener("abort", () => {
    unsubscribe();
    closeSteps(root, get(root).loadedSteps);
    set(root, { controller: null, current: null });
  });
  set(root, { controller, mode, ...(mode === "present" && { areNotesHidden: true }) });
  return goToPosition(root, position);
}

/** Returns to the editor at the step on screen, or a viewer's projection to the reader. */
export async function stopPlayer(session: Session): Promise<void> {
  const root = getRootSession(session);
  const { mode, position, controller } = get(root);
  if (mode === "present" && !hasPermission(root, "edit")) return startPlayer(root, "read");
  // The editor opens the step first, or a room would show the class the editor's previous one.
  await openPosition(root, position);
  if (get(root).controller === controller) closeChildSession(root);
}

/** Handles a clicker's key: the next phase of the question, or else the adjacent step. */
export function movePlayer(session: Session, direction: 1 | -1): void {
  const { current, position, target } = get(session);
  const lesson = getOpenLesson(session);
  if (!lesson || !current) return;
  if (direction > 0 && target === position && advancePreparedPoll(current.session)) return;
  const adjacent = getAdjacentPosition(lesson, clampPosition(lesson, target), direction);
  if (adjacent) goToPosition(session, adjacent, direction);
}

export async function goToPosition(
  session: Session,
  position: LessonPosition,
  direction: 1 | -1 = 1,
): Promise<void> {
  const root = getRootSession(session);
  const { controller } = get(root);
  const lesson = getOpenLesson(root);
  if (!lesson || !controller) return;
  const target = clampPosition(lesson, position);
  const destination = createDestination(lesson, target, direction);
  set(root, { target });
  let current = moveInPlace(root, lesson, destination) ?? findPrefetched(root, lesson, destination);
  if (!current) {
    const drawing = await fetchSlideDrawing(getSlide(lesson, target.slide).model);
    if (controller.signal.aborted || get(root).target !== target) return;
    current = openStep(root, lesson, destination, drawing);
  }
  const previous = get(root).current;
  if (previous) pausePlayback(previous.session);
  showSlideLabel(current.session, lesson, target.slide);
  set(root, { position: target, current });
  showChildSession(root, current.session, controller);
  // A question that has been asked cannot serve as a prefetched one.
  if (previous?.asksQuestion && previous !== current) closeSteps(root, [previous]);
  writePositionToUrl(target);
  requestAnimationFrame(() => setTimeout(() => prefetchSteps(root, target), PREFETCH_DELAY_MS));
}

function createDestination(lesson: Lesson, position: LessonPosition, direction: 1 | -1) {
  const hasQuestion = position.step === 0 && Boolean(getSlide(lesson, position.slide).question);
  return { ...position, asksQuestion: hasQuestion && direction > 0 };
}

/** An unchanged slide keeps its session and the phase of its question. */
function applyLessonEdit(root: Session, lesson: Lesson): void {
  const { current, position, target } = get(root);
  if (current && target === position && isUpToDate(current, lesson)) {
    showSlideLabel(current.session, lesson, position.slide);
    prefetchSteps(root, position);
  } else {
    goToPosition(root, target);
  }
}

/** Opens the next step, the next slide and the previous step, and closes all others. */
async function prefetchSteps(root: Session, position: LessonPosition): Promise<void> {
  const lesson = getOpenLesson(root);
  const isCurrent = () =>
    get(root).controller !== null &&
    get(root).target === position &&
    getOpenLesson(root) === lesson;
  if (!lesson || !isCurrent()) return;
  const lastStep = clampPosition(lesson, { ...position, step: Infinity });
  const origins = [
    [position, 1],
    [lastStep, 1],
    [position, -1],
  ] as const;
  const destinations = origins.flatMap(([origin, direction]) => {
    const adjacent = getAdjacentPosition(lesson, origin, direction);
    return adjacent ? [createDestination(lesson, adjacent, direction)] : [];
  });
  const { current, loadedSteps } = get(root);
  const retained = [current, ...destinations.map((each) => findPrefetched(root, lesson, each))];
  closeSteps(
    root,
    loadedSteps.filter((loaded) => !retained.includes(loaded)),
  );
  for (const destination of destinations) {
    const drawing = await fetchSlideDrawing(getSlide(lesson, destination.slide).model);
    if (!isCurrent()) return;
    if (!findPrefetched(root, lesson, destination)) openStep(root, lesson, destination, drawing);
  }
}

function findPrefetched(root: Session, lesson: Lesson, { slide, step, asksQuestion }: Destination) {
  return get(root).loadedSteps.find(
    (loaded) =>
      loaded !== get(root).current &&
      loaded.slide === slide &&
      loaded.step === step &&
      loaded.asksQuestion === asksQuestion &&
      isUpToDate(loaded, lesson),
  );
}

function isUpToDate({ slide, content }: LoadedStep, { slides }: Lesson): boolean {
  const latest = slides[slide];
  return latest !== undefined && isSameContent(latest, content);
}

/** Returns the current step if `destination` has the same slide and values, and so its drawing. */
function findSibling(root: Session, lesson: Lesson, destination: Destination) {
  const { current } = get(root);
  if (current?.slide !== destination.slide || !isUpToDate(current, lesson)) return undefined;
  const getValues = (position: LessonPosition) => getViewValues(getView(lesson, position));
  return getValues(current) === getValues(destination) ? current : undefined;
}

/**
 * Moves the current session to `destination` if it has what-if edits, which then last through the
 * slide, or if the presenter clicks faster than steps are prefetched.
 */
function moveInPlace(root: Session, lesson: Lesson, destination: Destination) {
  const sibling = findSibling(root, lesson, destination);
  if (!sibling) return undefined;
  if (!isDrawingModified(sibling.session) && findPrefetched(root, lesson, destination))
    return undefined;
  showStep(sibling.session, lesson, destination, destination);
  const moved = { ...sibling, ...destination };
  set(root, ({ loadedSteps }) => ({
    current: moved,
    loadedSteps: loadedSteps.map((loaded) => (loaded === sibling ? moved : loaded)),
  }));
  return moved;
}

function openStep(root: Session, lesson: Lesson, destination: Destination, drawing: Drawing) {
  const { mode, nextKey: key, loadedSteps } = get(root);
  const controller = new AbortController();
  const session = createEmptySession(root.registry, mode, controller.signal, root);
  const sibling = findSibling(root, lesson, destination)?.session;
  const sharesResults = sibling !== undefined && !isDrawingModified(sibling);
  if (sharesResults) {
    // With the same solve request, the two sessions also share every cached result.
    loadDrawing(session, getDrawing(sibling));
    whatIfSlice.set(session, { originalDrawing: getDrawing(sibling) });
    solverSlice.set(session, solverSlice.get(sibling));
  }
  startSolver(session);
  const { asksQuestion } = destination;
  showStep(session, lesson, destination, { asksQuestion, ...(!sharesResults && { drawing }) });
  const content = getSlide(lesson, destination.slide);
  const loaded: LoadedStep = { ...destination, key, content, session, controller };
  set(root, { nextKey: key + 1, loadedSteps: [...loadedSteps, loaded] });
  return loaded;
}

function closeSteps(root: Session, steps: readonly LoadedStep[]): void {
  for (const { controller } of steps) controller.abort();
  set(root, { loadedSteps: get(root).loadedSteps.filter((loaded) => !steps.includes(loaded)) });
}
