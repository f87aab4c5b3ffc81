/** The lesson that a root session has open. */

import { toCompactDocument } from "@/document/generators";
import {
  type Content,
  type ContentKind,
  FIRST_POSITION,
  isLesson,
  type Lesson,
  type LessonPosition,
} from "@/document/lesson";
import type { Drawing } from "@/document/types";
import { getCommittedDrawing } from "@/session/editor";
import type { Session } from "@/session/session";
import { defineSlice } from "@/session/slice";

interface OpenLessonState {
  /** Null while an ordinary drawing is open. */
  readonly lesson: Lesson | null;
  /** The step whose model the root session holds. */
  readonly position: LessonPosition;
}

/** What autosave watches. Every edit replaces the object. */
export type EditedValue = Drawing | Lesson;

/** A drawing or lesson whose requests have finished, so that it can open synchronously. */
export interface PreparedContent {
  readonly value: EditedValue;
  readonly show: () => void;
}

export const openLessonSlice = defineSlice<OpenLessonState>(
  () => ({ lesson: null, position: FIRST_POSITION }),
  { isShared: true },
);

export function getOpenLesson(session: Session): Lesson | null {
  return openLessonSlice.get(session).lesson;
}

export function hasOpenLesson(session: Session): boolean {
  return getOpenLesson(session) !== null;
}

export function useHasOpenLesson(): boolean {
  return openLessonSlice.useState(({ lesson }) => lesson !== null);
}

export function getEditedValue(session: Session): EditedValue {
  return getOpenLesson(session) ?? getCommittedDrawing(session);
}

export function toContent(value: EditedValue): Content {
  return isLesson(value) ? value : toCompactDocument(value);
}

export function useContentKind(): ContentKind {
  return useHasOpenLesson() ? "lesson" : "diagram";
}
