import { expect, test } from "vitest";
import { spreadPositions } from "./spreadPositions";

test.each([
  { positions: [10, 50, 52], expected: [10, 46, 56] },
  { positions: [0, 1, 98, 99], expected: [0, 10, 90, 100] },
  { positions: [], expected: [] },
])("$positions are spread to $expected", ({ positions, expected }) => {
  expect(spreadPositions(positions, 100, 10)).toEqual(expected);
});

test("positions are evenly spaced if the gap does not fit", () => {
  expect(spreadPositions([1, 2, 3], 10, 10)).toEqual([0, 5, 10]);
});
