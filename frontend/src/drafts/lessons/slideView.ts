/** Opens a slide's model and view in a session, and captures a session's view for a slide. */

import { shallow } from "zustand/shallow";
import { queryClient } from "@/api/client";
import { fromDocument, type MdpDocument } from "@/document/file";
import type { Lesson, LessonPosition, Slide } from "@/document/lesson";
import { getSlide, getView, listViews, setViews } from "@/document/lessonEdits";
import { applyViewValues, setViewValues } from "@/document/slideValues";
import type { Drawing } from "@/document/types";
import { getDrawing, loadDrawing, setSelection } from "@/session/editor";
import { createEmptySession } from "@/session/lifecycle";
import { setPreparedQuestion } from "@/session/preparedPoll";
import type { Registry } from "@/session/registry";
import { ensureLayout } from "@/session/requests/expansion";
import type { Session } from "@/session/session";
import { slideSlice } from "@/session/slide";
import { pausePlayback } from "@/session/stepping";
import { applyLinkQuery, createLinkQuery, STATE_PARAMETER } from "@/session/view/query";
import { whatIfSlice } from "@/session/whatIf";

/** A slide does not record the side panel. */
const SLIDE_SCOPES = ["drawing", "session"] as const;
const PANEL_PARAMETERS = ["tab", "panel", "roomy"];

/** Returns `model` ready to display. Equal models give one drawing. Retries if the server is down. */
export function fetchSlideDrawing(model: MdpDocument): Promise<Drawing> {
  return queryClient.fetchQuery({
    queryKey: ["slide-drawing", model],
    queryFn: () => ensureLayout(fromDocument(model)),
  });
}

/** Returns the view of `session` as a slide stores it, without the values of γ and the sliders. */
export function captureView(session: Session): string {
  return createLinkQuery(session, SLIDE_SCOPES).slice(1);
}

/** Replaces the view and the selection of `session` by those of `view`, except for its values. */
export function applyView(session: Session, view: string): void {
  const query = new URLSearchParams(setViewValues(view, ""));
  for (const name of PANEL_PARAMETERS) query.delete(name);
  pausePlayback(session);
  setSelection(session, []);
  applyLinkQuery(session, String(query), SLIDE_SCOPES);
}

export function showSlideLabel(session: Session, lesson: Lesson, index: number): void {
  const { heading = "", text = "" } = getSlide(lesson, index);
  const label = { heading, text, number: index + 1, count: lesson.slides.length };
  // An equal label would render a prefetched slide again, just as it is displayed.
  if (!shallow(label, slideSlice.get(session).label)) slideSlice.set(session, { label });
}

export interface StepOptions {
  /** The slide's model, from `fetchSlideDrawing`. Undefined keeps the drawing and its what-if edits. */
  readonly drawing?: Drawing;
  readonly asksQuestion: boolean;
}

/** Displays the step at `position` in `session`, which belongs to that slide. */
export function showStep(
  session: Session,
  lesson: Lesson,
  position: LessonPosition,
  { drawing, asksQuestion }: StepOptions,
): void {
  const { question } = getSlide(lesson, position.slide);
  const view = getView(lesson, position);
  if (drawing) {
    loadDrawing(session, applyViewValues(drawing, view));
    whatIfSlice.set(session, { originalDrawing: getDrawing(session), isEditingNumbers: false });
  }
  applyView(session, view);
  // A copy, so that an answer that was requested for an earlier visit is discarded.
  setPreparedQuestion(session, asksQuestion && question ? { ...question } : null);
  showSlideLabel(session, lesson, position.slide);
}

/** Returns `slide` with `newNames`, keyed by old name, in its views and its question. */
export function renameSlideStates(
  registry: Registry,
  slide: Slide,
  newNames: ReadonlyMap<string, string>,
): Slide {
  const { question } = slide;
  const views = listViews(slide).map((view) => renameViewStates(registry, view, newNames));
  return {
    ...setViews(slide, views),
    ...(question && {
      question: { ...question, state: newNames.get(question.state) ?? question.state },
    }),
  };
}

/** Only the view states know which fields hold names, so `view` passes through a scratch session. */
function renameViewStates(
  registry: Registry,
  view: string,
  newNames: ReadonlyMap<string, string>,
): string {
  const session = createEmptySession(registry, "read");
  applyView(session, view);
  for (const state of registry.viewStates) state.renameStates(session, newNames);
  const query = new URLSearchParams(view);
  for (const [name, value] of new URLSearchParams(captureView(session))) {
    if (query.has(name)) query.set(name, value);
  }
  const selectedState = newNames.get(query.get(STATE_PARAMETER) ?? "");
  if (selectedState) query.set(STATE_PARAMETER, selectedState);
  return String(query);
}
