import { expect, test } from "vitest";
import { resolveRange, snapToRange } from "./range";

test.each([
  [{ min: 0, max: 0.95 }, 0.5, { min: 0, max: 0.95, step: 0.01 }],
  [{ min: 0, max: 20 }, 10, { min: 0, max: 20, step: 0.1 }],
  [{ min: 1, max: 9, step: 2 }, 3, { min: 1, max: 9, step: 2 }],
  [{}, 0.3, { min: 0, max: 1, step: 0.01 }],
  [{}, -4, { min: -8, max: 8, step: 0.1 }],
  [{ min: 0.5 }, 0.9, { min: 0.5, max: 1, step: 0.01 }],
  [{ max: -1 }, -2, { min: -4, max: -1, step: 0.01 }],
  [{ max: 1 }, 0.9, { min: 0, max: 1, step: 0.01 }],
])("resolves the range %j around %d", (declared, value, expected) => {
  expect(resolveRange(declared, value)).toEqual(expected);
});

test("snaps to a step within the range, without rounding noise", () => {
  const range = { min: -3, max: -0.01, step: 0.01 };
  const literals = [-0.0412, -7, 1].map((value) => snapToRange(range, value));
  expect(literals).toEqual(["-0.04", "-3", "-0.01"]);
  expect(snapToRange({ min: 0, max: 1, step: 0.1 }, 0.31)).toBe("0.3");
});
