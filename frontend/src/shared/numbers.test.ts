import { expect, test } from "vitest";
import {
  formatDecimal,
  formatErrorBound,
  formatProbability,
  formatQuantity,
  toQuantity,
} from "./numbers";

test.each([
  [96 / 13, 2, "7.38"],
  [-17 / 13, 4, "−1.3077"],
  [10, 2, "10"],
  [100, 0, "100"],
  [0.175, 2, "0.18"],
  [8.4, 2, "8.4"],
  [8.401, 2, "8.40"],
  [0, 2, "0"],
  [-0.001, 2, "0.00"],
  [-1.234e15, 2, "−1.23e15"],
  [toQuantity("-inf").value, 2, "−∞"],
  [toQuantity("undefined").value, 2, "undefined"],
])("%d to %d places reads %s", (value, places, text) => {
  expect(formatDecimal(value, places)).toBe(text);
});

test("fractions are shown up to four-digit denominators, and past that on request", () => {
  const [short, long] = [toQuantity(-5000 / 9999, "-5000/9999"), toQuantity(1 / 10001, "1/10001")];
  expect(formatQuantity(short, { fractions: "short", places: 5 })).toBe("−5000/9999");
  expect(formatQuantity(long, { fractions: "short", places: 5 })).toBe("0.00010");
  expect(formatQuantity(long, { fractions: "all", places: 5 })).toBe("1/10001");
  expect(formatQuantity(short, { fractions: "none", places: 1 })).toBe("−0.5");
  expect(formatQuantity(toQuantity(0.25), { fractions: "all", places: 2 })).toBe("0.25");
});

test.each([
  ["31/200", 0.155, 2, "0.16"],
  ["-31/200", -0.155, 2, "−0.16"],
  ["15499999999999999999/100000000000000000000", 0.155, 2, "0.15"],
  ["7/40", 0.175, 2, "0.18"],
  ["5/2", 2.5, 0, "3"],
  ["12", 12, 2, "12"],
  ["1999/200", 9.995, 2, "10.00"],
])("the fraction %s is rounded, not its float", (exact, value, decimalPlaces, expected) => {
  expect(formatQuantity({ value, exact }, { fractions: "none", places: decimalPlaces })).toBe(
    expected,
  );
});

test("a probability is a decimal where that is exact", () => {
  expect(formatProbability(toQuantity(0.2, "1/5"))).toBe("0.2");
  expect(formatProbability(toQuantity(1 / 3, "1/3"))).toBe("1/3");
  expect(formatProbability(toQuantity(0.00001, "1/100000"))).toBe("0.00001");
  expect(formatProbability(toQuantity(0.99999, "99999/100000"))).toBe("0.99999");
  expect(formatProbability(toQuantity(1 - 2 ** -53))).toBe("1");
});

test("an error bound is rounded up", () => {
  expect(formatErrorBound(2.1e-9)).toBe("3e−9");
  expect(formatErrorBound(9.5e-9)).toBe("1e−8");
});
