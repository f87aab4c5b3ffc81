import { expect, test } from "vitest";
import { computeChange, getSpanRange } from "./textRanges";

test("columns count code points, and offsets count UTF-16 code units", () => {
  const text = "state x in 0..1\nreward 𝛾 + oops";
  const { from, to } = getSpanRange(text, { line: 2, column: 12, end_line: 2, end_column: 16 });
  expect(text.slice(from, to)).toBe("oops");
});

test("a span past the end of the text is clamped", () => {
  const span = { line: 3, column: 1, end_line: 3, end_column: 2 };
  expect(getSpanRange("let", span)).toEqual({ from: 3, to: 3 });
});

test.each([
  ["0..1", "0..11", { from: 4, to: 4, insert: "1" }],
  ["a + b + c", "a + c", { from: 4, to: 8, insert: "" }],
  ["min(a)", "max(a)", { from: 1, to: 3, insert: "ax" }],
])("%s becomes %s", (before, after, expected) => {
  expect(computeChange(before, after)).toEqual(expected);
});
