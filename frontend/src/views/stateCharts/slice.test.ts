import { expect, test } from "vitest";
import { getRequestedSlice } from "./slice";

const VARIABLES = [
  { name: "a", values: [0, 1] },
  { name: "b", values: [0, 1, 2] },
  { name: "light", values: ["red", "green"] },
];

test.each([
  ["b=2", { b: 2 }],
  ["b=7", {}],
  ["a=1&deleted=0", {}],
])("the fixed values %s are requested as %j", (fixed, expected) => {
  const slice = getRequestedSlice(VARIABLES, { x: "light", y: "a", fixed });
  expect(slice).toEqual({ x: "light", y: "a", fixed: expected });
});

test.each([
  [null, null],
  ["deleted", "b"],
  ["b", "b"],
])("the axes %s and %s leave the slice to the server", (x, y) => {
  expect(getRequestedSlice(VARIABLES, { x, y, fixed: "light=red" })).toBeUndefined();
});
