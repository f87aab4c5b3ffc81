import { expect, test } from "vitest";
import { groupBy } from "./groupBy";

test("groupBy keeps the order of keys and of items", () => {
  expect([...groupBy(new Set([3, 2, 5, 4]), (item) => item % 2)]).toEqual([
    [1, [3, 5]],
    [0, [2, 4]],
  ]);
});
