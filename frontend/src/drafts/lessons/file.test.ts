import { expect, test } from "vitest";
import { buildModel } from "../testDrafts";
import { parseLesson, serializeLesson } from "./file";

const LESSON = { title: "Week 1", slides: [{ model: buildModel("m"), view: "", notes: "n" }] };
const TEXT = serializeLesson(LESSON);

test.each([TEXT, TEXT.replaceAll("\n", "\r\n"), JSON.stringify({ lesson: LESSON, revision: 3 })])(
  "a lesson's file, or the API's response, is parsed completely",
  (text) => expect(parseLesson(text)).toEqual(LESSON),
);

test.each([
  [TEXT.slice(0, -20), "cut short"],
  ['{"lesson": {"slides": []}}', "at lesson.slides"],
  [TEXT.replace('"notes"', '"note"'), "at lesson.slides.0.note"],
  [TEXT.replace('"mdp"', '"other"'), "at lesson.slides.0.model"],
])("an invalid file is rejected with its cause", (text, cause) => {
  expect(() => parseLesson(text)).toThrow(cause);
});
