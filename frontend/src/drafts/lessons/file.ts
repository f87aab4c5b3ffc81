/** A lesson as one file, which is also a valid body for `POST /api/lessons/`. */

import * as v from "valibot";
import type { Lesson } from "@/document/lesson";
import type { Session } from "@/session/session";
import { downloadFile, toFileStem } from "@/shared/download";
import { LESSON_SCHEMA } from "../fileSchemas";
import { openAsNewDraft } from "../links";

const FILE_SCHEMA = v.object({ lesson: LESSON_SCHEMA });

export function serializeLesson(lesson: Lesson): string {
  return `${JSON.stringify({ lesson }, null, 1)}\n`;
}

/** Throws an error with a user-facing message if `fileText` is not a valid lesson file. */
export function parseLesson(fileText: string): Lesson {
  const json = v.safeParse(v.pipe(v.string(), v.parseJson()), fileText);
  if (!json.success)
    throw new Error("This lesson file is not valid JSON. It may have been cut short.");
  const contents = v.safeParse(FILE_SCHEMA, json.output);
  if (contents.success) return contents.output.lesson;
  throw new Error(`This lesson file is not valid at ${v.getDotPath(contents.issues[0])}.`);
}

export function downloadLesson(lesson: Lesson): void {
  const file = new Blob([serializeLesson(lesson)], { type: "application/json" });
  downloadFile(file, `${toFileStem(lesson.title ?? "")}.lesson.json`);
}

export async function openLessonFile(session: Session, file: File): Promise<void> {
  await openAsNewDraft(session, parseLesson(await file.text()));
}
