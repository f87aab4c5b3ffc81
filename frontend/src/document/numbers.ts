/** Arithmetic on probability literals, for sliders and for edits that must preserve a sum of 1. */

import { parseRational, type Rational, toFloat } from "./numberParsing";
import type { NumberLiteral } from "./types";

/** Returns the value of `literal`, or undefined unless it is a number in [0, 1]. */
export function parseProbability(literal: NumberLiteral): number | undefined {
  const value = parseExactProbability(literal);
  return value && toFloat(value);
}

/** Returns exactly 1 − `literal`: 2/3 for 1/3, 0.7 for 0.3. Undefined for an invalid probability. */
export function getComplement(literal: NumberLiteral): NumberLiteral | undefined {
  const value = parseExactProbability(literal);
  if (!value) return undefined;
  const [numerator, denominator] = [value[1] - value[0], value[1]];
  const fraction = `${numerator}/${denominator}`;
  const candidates = literal.includes("/")
    ? [fraction]
    : [String(toFloat([numerator, denominator])), fraction];
  return candidates.find((candidate) => {
    const parsed = parseRational(candidate);
    return parsed && parsed[0] * denominator === numerator * parsed[1];
  });
}

/**
 * Sets the probability at `changedIndex` to `hundredths` / 100, and scales the others
 * proportionally, in hundredths, so that all sum to 1.
 */
export function rebalanceProbabilities(
  probabilities: readonly number[],
  changedIndex: number,
  hundredths: number,
): NumberLiteral[] {
  const othersHaveWeight = probabilities.some(
    (probability, index) => index !== changedIndex && probability > 0,
  );
  const weights = probabilities.map((probability, index) =>
    index === changedIndex ? 0 : othersHaveWeight ? probability : 1,
  );
  const total = weights.reduce((sum, weight) => sum + weight);
  // Rounding the cumulative sum, instead of each probability, keeps the total exactly 1.
  let cumulativeWeight = 0;
  let allocated = 0;
  return weights.map((weight, index) => {
    cumulativeWeight += weight;
    const part = Math.round(((100 - hundredths) * cumulativeWeight) / total) - allocated;
    allocated += part;
    return String((index === changedIndex ? hundredths : part) / 100);
  });
}

/** Scales `probabilities` to fractions that sum to 1. Undefined if any is invalid or all are 0. */
export function normalizeProbabilities(
  probabilities: readonly NumberLiteral[],
): NumberLiteral[] | undefined {
  const values = probabilities.map(parseExactProbability).filter((value) => value !== undefined);
  const commonDenominator = values.reduce((product, [, denominator]) => product * denominator, 1n);
  const numerators = values.map(
    ([numerator, denominator]) => (numerator * commonDenominator) / denominator,
  );
  const total = numerators.reduce((sum, numerator) => sum + numerator, 0n);
  if (values.length < probabilities.length || total === 0n) return undefined;
  return numerators.map((numerator) => {
    const divisor = computeGcd(numerator, total);
    return `${numerator / divisor}${divisor === total ? "" : `/${total / divisor}`}`;
  });
}

function parseExactProbability(literal: NumberLiteral): Rational | undefined {
  const value = parseRational(literal);
  return value && value[0] >= 0n && value[0] <= value[1] ? value : undefined;
}

function computeGcd(a: bigint, b: bigint): bigint {
  return b === 0n ? a : computeGcd(b, a % b);
}
