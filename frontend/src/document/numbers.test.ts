import { expect, test } from "vitest";
import { getComplement, parseProbability, rebalanceProbabilities } from "./numbers";

test.each([
  ["0.7", 0.7, "0.3"],
  [".25", 0.25, "0.75"],
  ["0,25", 0.25, "0.75"],
  ["10%", 0.1, "0.9"],
  ["1/3", 1 / 3, "2/3"],
  ["1", 1, "0"],
  ["1e-3", 0.001, "0.999"],
  ["1 / 4", 0.25, "3/4"],
  ["1e-20", 1e-20, "99999999999999999999/100000000000000000000"],
  ["-0.5", undefined, undefined],
  ["", undefined, undefined],
  ["1.5", undefined, undefined],
  ["0/0", undefined, undefined],
  ["half", undefined, undefined],
])("%j has the value %d and the complement %s", (literal, probability, complement) => {
  expect(parseProbability(literal)).toBe(probability);
  expect(getComplement(literal)).toBe(complement);
});

test("rebalanceProbabilities scales the other probabilities proportionally to a sum of 1", () => {
  expect(rebalanceProbabilities([0.6, 0.3, 0.1], 0, 20)).toEqual(["0.2", "0.6", "0.2"]);
  expect(rebalanceProbabilities([0.25, 0.25, 0.25, 0.25], 1, 0)).toEqual([
    "0.33",
    "0",
    "0.34",
    "0.33",
  ]);
  expect(rebalanceProbabilities([0, 0, 1], 2, 50)).toEqual(["0.25", "0.25", "0.5"]);
});
