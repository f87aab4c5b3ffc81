import { expect, test } from "vitest";
import type { Equation } from "@/api/types";
import { formatModelNumber, formatQuantity, getCommonStyle } from "@/shared/numbers";
import { deriveStateValue } from "./derivation";
import { formatValueTex } from "./tex";

const STYLE = { fractions: "short", places: 2 } as const;
const DECIMALS = { fractions: "none", places: 2 } as const;
const makeInteger = (value: number) => ({ value, exact: String(value) });

test("a truncated minimum keeps the lowest-cost actions in their original order", () => {
  const terms = [9, 2, 8, 1, 7].map((cost) => ({
    action: `pay ${cost}`,
    weight: makeInteger(Number(cost === 1)),
    reward: makeInteger(cost),
    successors: [],
    next_value: makeInteger(-3),
    future: makeInteger(-3),
    q: makeInteger(cost - 3),
    best: cost === 1,
  }));
  const totals = { reward: makeInteger(1), future: makeInteger(-3), value: makeInteger(-2) };
  const equation: Equation = {
    state: "A",
    operator: "min",
    discount: makeInteger(1),
    terms,
    ...totals,
  };
  const { substituted, decomposition } = deriveStateValue(equation, STYLE, 2);
  expect(substituted).toMatchObject([
    { before: "\\min\\bigl\\{", tex: "2 + 1 \\cdot (-3)", after: ",", highlighted: false },
    { label: "pay 1", highlighted: true },
    { omittedCount: 3, after: "\\bigr\\}" },
  ]);
  expect(decomposition.map(({ before, tex }) => `${before} ${tex}`)).toEqual([
    "= 1",
    "+ (-3)",
    "= -2",
  ]);
});

test("an action with two outcomes expands its expected next value", () => {
  const half = { value: 0.5, exact: "1/2" };
  const successors = [
    { state: "A", probability: half, value: makeInteger(8) },
    { state: "B", probability: half, value: makeInteger(-2) },
  ];
  const parts = { reward: makeInteger(1), future: makeInteger(3) };
  const run = {
    action: "run",
    weight: makeInteger(1),
    next_value: makeInteger(3),
    q: makeInteger(4),
    best: true,
  };
  const terms = [{ ...run, ...parts, successors }];
  const totals = { ...parts, discount: makeInteger(1), value: makeInteger(4) };
  const { substituted } = deriveStateValue(
    { state: "A", operator: "max", terms, ...totals },
    DECIMALS,
    5,
  );
  expect(substituted[0]?.tex).toBe("1 + 1 \\cdot (0.5 \\cdot 8 + 0.5 \\cdot (-2))");
});

test("a long fraction switches its column to decimals, but an infinite value does not", () => {
  const shortFraction = { value: 1267 / 1460, exact: "1267/1460" };
  expect(
    formatQuantity(
      shortFraction,
      getCommonStyle([shortFraction, { value: 0.81, exact: "9479/11680" }], STYLE),
    ),
  ).toBe("0.87");
  expect(
    formatQuantity(shortFraction, getCommonStyle([shortFraction, { value: -Infinity }], STYLE)),
  ).toBe("1267/1460");
});

test("formatting keeps the significant digits of small values and of a discount near 1", () => {
  expect(formatQuantity({ value: 0.002066 }, STYLE)).toBe("0.0021");
  expect(formatValueTex({ value: -3.14e-7 }, STYLE)).toBe("-3.1 \\times 10^{-7}");
  expect(formatModelNumber({ value: 0.999, exact: "999/1000" }, DECIMALS)).toBe("0.999");
});
