import { expect, test } from "vitest";
import { validateInteger } from "./validateInteger";

test.each([
  ["0", {}, undefined],
  ["999", { min: 1, max: 999 }, undefined],
  ["0", { min: 1 }, "Type a whole number, 1 or more."],
  ["2.5", {}, "Type a whole number, 0 or more."],
  ["", {}, "Type a whole number, 0 or more."],
  ["10001", { max: 10_000 }, "The limit is 10,000."],
  ["1000000", {}, "The limit is 999,999."],
])("validates %j in the range %j", (text, range, expected) => {
  expect(validateInteger(text, range)).toBe(expected);
});
