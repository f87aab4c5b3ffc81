/**
 * The page's only parser of number literals. Sliders, labels and edits need values synchronously,
 * so it mirrors `read_number` in solver/document/numbers.py. Both are tested against
 * tests/conformance/numbers.json.
 */

import type { NumberLiteral } from "./types";

/** A fraction with a positive denominator, not necessarily in lowest terms. */
export type Rational = readonly [numerator: bigint, denominator: bigint];

const MAX_LENGTH = 200;
const MAX_EXPONENT = 400;
const MAX_MAGNITUDE = 10n ** 100n;

/** A literal with 15 or more digits may be a float's approximation of a simple fraction. */
const MIN_FLOAT_SIGNIFICAND = 10n ** 14n;
const MAX_SIMPLE_DENOMINATOR = 100_000n;
const RELATIVE_TOLERANCE_BITS = 51n;

const NUMERAL = /^([+-]?) ?([\d., ]*\d[.,]?)(?:[eE]([+-]?\d+))? ?(%?)$/;
/** The comma in 1,000 may be a decimal or a thousands separator. */
const AMBIGUOUS_COMMA = /^[1-9]\d{0,2},\d{3}$/;
const WITH_POINT = /^(\d*|[1-9]\d{0,2}(?:[, ]\d{3})+)(?:\.(\d*))?$/;
const WITH_COMMA = /^(\d*|[1-9]\d{0,2}(?:[. ]\d{3})+),(\d*)$/;

const MAX_CACHE_SIZE = 4096;
/** The scene parses every probability and reward on each frame of a drag. */
const cache = new Map<NumberLiteral, Rational | undefined>();

/** Returns the exact value of "1/3", "25%", "1e-3" or "0,25"; undefined if invalid or ambiguous. */
export function parseRational(literal: NumberLiteral): Rational | undefined {
  if (!cache.has(literal)) {
    if (cache.size >= MAX_CACHE_SIZE) cache.clear();
    cache.set(literal, parseQuotient(literal));
  }
  return cache.get(literal);
}

/** Like `parseRational`, but returns the nearest float. */
export function parseNumber(literal: NumberLiteral): number | undefined {
  const value = parseRational(literal);
  return value && toFloat(value);
}

export function isZero(literal: NumberLiteral): boolean {
  return parseRational(literal)?.[0] === 0n;
}

export function isOne(literal: NumberLiteral): boolean {
  const value = parseRational(literal);
  return value !== undefined && value[0] === value[1];
}

/** Divides in decimal with at least 30 significant digits, since either term may overflow a float. */
export function toFloat([numerator, denominator]: Rational): number {
  const exponent = String(denominator).length + 30;
  return Number(`${(numerator * 10n ** BigInt(exponent)) / denominator}e-${exponent}`);
}

function parseQuotient(literal: NumberLiteral): Rational | undefined {
  if (literal.length > MAX_LENGTH) return undefined;
  const terms = toAscii(literal).split("/");
  const [dividendText = "", divisorText = "1"] = terms;
  const [dividend, divisor] = [parseDecimal(dividendText), parseDecimal(divisorText)];
  if (terms.length > 2 || !dividend || !divisor || divisor[0] === 0n) return undefined;
  const numerator = dividend[0] * divisor[1] * (divisor[0] < 0n ? -1n : 1n);
  const denominator = dividend[1] * getMagnitude(divisor[0]);
  return getMagnitude(numerator) <= MAX_MAGNITUDE * denominator
    ? [numerator, denominator]
    : undefined;
}

/** Replaces typographic and full-width punctuation, and the digits of other scripts. */
function toAscii(text: string): string {
  return text
    .replace(/[\u2212\u2013\u2014]/g, "-")
    .replaceAll("\u2044", "/")
    .replace(/[\u00a0\u202f\u2009\u3000]/g, " ")
    .replaceAll("\u3002", ".")
    .replace(/[\uff01-\uff5e]/g, (character) => character.normalize("NFKC"))
    .replace(/(?!\d)\p{Nd}/gu, toAsciiDigit);
}

/** Unicode assigns each script's digits 0 to 9 consecutive code points. */
function toAsciiDigit(digit: string): string {
  const codePoint = digit.codePointAt(0) ?? 0;
  let offset = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(codePoint - offset - 1))) offset += 1;
  return String(offset % 10);
}

function parseDecimal(text: string): Rational | undefined {
  const [, sign, digits, exponent = "0", percent] = NUMERAL.exec(text.trim()) ?? [];
  if (!digits || AMBIGUOUS_COMMA.test(digits)) return undefined;
  const match = WITH_COMMA.exec(digits) ?? WITH_POINT.exec(digits);
  if (!match || Math.abs(Number(exponent)) > MAX_EXPONENT) return undefined;
  const [, integerDigits = "", fractionDigits = ""] = match;
  const significand = BigInt(integerDigits.replace(/\D/g, "") + fractionDigits);
  const power = Number(exponent) - fractionDigits.length - (percent ? 2 : 0);
  const scale = 10n ** BigInt(Math.abs(power));
  const value: Rational = power < 0 ? [significand, scale] : [significand * scale, 1n];
  const [numerator, denominator] =
    significand >= MIN_FLOAT_SIGNIFICAND ? (findSimpleFraction(value) ?? value) : value;
  return [sign === "-" ? -numerator : numerator, denominator];
}

/**
 * Returns the nearest fraction with a denominator up to `MAX_SIMPLE_DENOMINATOR`, if it is within a
 * relative tolerance of 2^-51: 1/3 for 0.33333333333333337. Uses continued fractions.
 */
function findSimpleFraction([numerator, denominator]: Rational): Rational | undefined {
  let [previousP, previousQ, p, q] = [0n, 1n, 1n, 0n];
  let [dividend, divisor] = [numerator, denominator];
  while (divisor !== 0n) {
    const quotient = dividend / divisor;
    if (previousQ + quotient * q > MAX_SIMPLE_DENOMINATOR) break;
    [previousP, previousQ, p, q] = [p, q, previousP + quotient * p, previousQ + quotient * q];
    [dividend, divisor] = [divisor, dividend % divisor];
  }
  // The nearest fraction is the last convergent p/q or the largest semiconvergent after it.
  const k = (MAX_SIMPLE_DENOMINATOR - previousQ) / q;
  if (2n * divisor * (previousQ + k * q) > denominator) {
    [p, q] = [previousP + k * p, previousQ + k * q];
  }
  const error = getMagnitude(p * denominator - numerator * q);
  return error << RELATIVE_TOLERANCE_BITS <= numerator * q ? [p, q] : undefined;
}

function getMagnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}
