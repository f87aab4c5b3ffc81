/** Logic that exists in both languages. tests/conformance/ tests the solver on the same cases. */

import { expect, test } from "vitest";
import {
  CELL_SYMBOLS,
  DEFAULT_REWARDS,
  getCellKind,
  getStateName,
  isStateKind,
  listCells,
} from "@/document/grid/spec";
import { isOne, isZero, parseRational } from "@/document/numberParsing";
import { normalizeProbabilities } from "@/document/numbers";
import type { GridSpec } from "@/document/types";
import { escapeLatex } from "@/features/export/tikz/text";
import { formatDecimal, formatQuantity, toQuantity } from "@/shared/numbers";
import { formatValueTex } from "@/views/equations/tex";
import formatting from "../../tests/conformance/formatting.json";
import grids from "../../tests/conformance/grids.json";
import latex from "../../tests/conformance/latex.json";
import numbers from "../../tests/conformance/numbers.json";

const toAsciiMinus = (text: string) => text.replaceAll("−", "-");

test.each(numbers.parsing)("parseRational($literal) is $expected", ({ literal, expected }) => {
  const value = parseRational(literal);
  expect(value === undefined).toBe(expected === null);
  expect([isZero(literal), isOne(literal)]).toEqual([expected === "0", expected === "1"]);
  if (!value || !expected) return;
  const [numerator = 0n, denominator = 1n] = expected.split("/").map(BigInt);
  expect(value[1]).toBeGreaterThan(0n);
  expect(value[0] * denominator).toBe(numerator * value[1]);
});

test.each(numbers.normalization)("$literals normalize to $expected", ({ literals, expected }) => {
  expect(normalizeProbabilities(literals)).toEqual(expected);
});

test.each(grids.stateNames)("grid $grid has the states $expected", ({ grid, expected }) => {
  const spec = grid as GridSpec;
  const cells = listCells(spec).filter((cell) => isStateKind(getCellKind(spec, cell)));
  expect(cells.map((cell) => getStateName(spec, cell))).toEqual(expected);
});

test("grid symbols and default rewards match the table", () => {
  const kindsBySymbol = Object.entries(CELL_SYMBOLS).map(([kind, symbol]) => [symbol, kind]);
  expect(Object.fromEntries(kindsBySymbol)).toEqual(grids.cellKinds);
  expect(DEFAULT_REWARDS).toEqual(grids.defaultRewards);
});

test.each(formatting.decimals)(
  "$value rounds to $expected",
  ({ value, decimalPlaces, expected }) => {
    expect(toAsciiMinus(formatDecimal(Number(value), decimalPlaces))).toBe(expected);
  },
);

test.each(formatting.exponentNotation)(
  "$value is displayed as $page",
  ({ value, decimalPlaces, page }) => {
    const text = formatQuantity({ value }, { fractions: "none", places: decimalPlaces });
    expect(toAsciiMinus(text)).toBe(page);
  },
);

test.each(formatting.shortFractions)("$fraction is short: $expected", ({ fraction, expected }) => {
  const text = formatQuantity({ value: 1, exact: fraction }, { fractions: "short", places: 2 });
  expect(toAsciiMinus(text) === fraction).toBe(expected);
});

test.each(latex.escaping)("escapeLatex($text) is $expected", ({ text, expected }) => {
  expect(escapeLatex(text)).toBe(expected);
});

test.each(latex.numbers)("the number $text is $expected in TeX", ({ text, expected }) => {
  const isNonFinite = text === "inf" || text === "-inf" || text === "undefined";
  const quantity = toQuantity(
    isNonFinite ? text : Number(text),
    text.includes("/") ? text : undefined,
  );
  expect(formatValueTex(quantity, { fractions: "all", places: 2 })).toBe(expected);
});
