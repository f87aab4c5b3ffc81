import { expect, test } from "vitest";
import { wrapText } from "./wrap";

test("a word is split only between graphemes", () => {
  const graphemes = ["a", "e\u0301", "🇫🇷", "🇩🇪", "👍🏽", "👩‍👩‍👧", "कि", "𝛾"];
  const rows = wrapText([{ text: graphemes.join("") }], 16, 1);
  expect(rows.map((row) => row.map(({ text }) => text).join(""))).toEqual(graphemes);
});
