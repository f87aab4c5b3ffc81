/** Formats computed numbers. tests/conformance/formatting.json compares it with the solver. */

export interface NumberStyle {
  /** "short" fractions have up to five digits above the line, and four below. */
  readonly fractions: "none" | "short" | "all";
  readonly places: number;
}

/** A number from the solver. `value` is ±Infinity or NaN for an infinite or undefined one. */
export interface Quantity {
  readonly value: number;
  /** In lowest terms, as "96/13" or "6"; absent when floats were used. */
  readonly exact?: string;
}

const NON_FINITE_VALUES = { inf: Infinity, "-inf": -Infinity, undefined: NaN };
const SHORT_FRACTION = /^-?(\d{1,9}|\d{1,5}\/\d{1,4})$/;
/** From this magnitude on, a number's digits do not fit in a state's circle. */
const MIN_EXPONENTIAL_MAGNITUDE = 1e9;
/** A float below this magnitude is treated as the rounding error of 0. */
const ROUNDING_NOISE = 1e-12;
/** A float this close to a tie, in relative terms, represents it: about ten units in the last place. */
const TIE_TOLERANCE = 2e-15;
/** With more digits displayed, `TIE_TOLERANCE` could change a digit that is no tie. */
const MAX_TIE_DIGITS = 12;

export function toQuantity(
  value: number | keyof typeof NON_FINITE_VALUES,
  exact?: string,
): Quantity {
  return { value: typeof value === "number" ? value : NON_FINITE_VALUES[value], exact };
}

/**
 * Rounds half away from zero: the fraction `exact` if it is given, and otherwise `value`. Trailing
 * zeros are kept only where they are the result of rounding: 8.4, but 8.40 for 8.401.
 */
export function formatDecimal(value: number, decimalPlaces: number, exact?: string): string {
  if (Number.isNaN(value)) return "undefined";
  const magnitude = Math.abs(value);
  const sign = value < 0 ? "−" : "";
  if (magnitude === Infinity) return `${sign}∞`;
  if (magnitude >= MIN_EXPONENTIAL_MAGNITUDE)
    return sign + breakTie(magnitude).toExponential(decimalPlaces).replace("+", "");
  const rounded = exact
    ? roundFraction(exact, decimalPlaces)
    : roundFloat(magnitude, decimalPlaces);
  if (Number(rounded) === 0) return magnitude === 0 ? "0" : rounded;
  return (
    sign + (Number(rounded) === magnitude ? rounded.replace(/\.0*$|(\.\d*?)0+$/, "$1") : rounded)
  );
}

/** Moves `value` slightly away from zero: the float 0.155 is below the tie that it represents. */
function breakTie(value: number): number {
  return value * (1 + TIE_TOLERANCE);
}

function roundFloat(magnitude: number, decimalPlaces: number): string {
  const canBreakTie = magnitude < 10 ** (MAX_TIE_DIGITS - decimalPlaces);
  return (canBreakTie ? breakTie(magnitude) : magnitude).toFixed(decimalPlaces);
}

/** Returns the magnitude of `fraction`, in the format of `toFixed`. */
function roundFraction(fraction: string, decimalPlaces: number): string {
  const [numerator = 0n, denominator = 1n] = fraction.replace("-", "").split("/").map(BigInt);
  const scaled = (2n * numerator * 10n ** BigInt(decimalPlaces) + denominator) / (2n * denominator);
  const digits = String(scaled).padStart(decimalPlaces + 1, "0");
  if (decimalPlaces === 0) return digits;
  return `${digits.slice(0, -decimalPlaces)}.${digits.slice(-decimalPlaces)}`;
}

export function formatQuantity(
  { value, exact }: Quantity,
  { fractions, places: decimalPlaces }: NumberStyle,
): string {
  const useFraction =
    exact && (fractions === "all" || (fractions === "short" && SHORT_FRACTION.test(exact)));
  if (useFraction) return exact.replace("-", "−");
  const isBelowPrecision = value !== 0 && Math.abs(value) < 10 ** -decimalPlaces;
  return isBelowPrecision && (exact || Math.abs(value) > ROUNDING_NOISE)
    ? formatSignificant(value, 2)
    : formatDecimal(value, decimalPlaces, exact);
}

/** As `formatQuantity`, for an input of the model: γ = 0.999 must not be rounded to 1.00. */
export function formatModelNumber(number: Quantity, style: NumberStyle): string {
  const text = formatQuantity(number, style);
  const isShortDecimal = Number(number.value.toPrecision(6)) === number.value;
  return isShortDecimal && !text.includes("/") ? formatSignificant(number.value, 6) : text;
}

/** Returns one style for all `numbers`: decimals, unless every one is a short fraction. */
export function getCommonStyle(numbers: Iterable<Quantity>, style: NumberStyle): NumberStyle {
  if (style.fractions !== "short") return style;
  for (const { value, exact = "" } of numbers) {
    if (Number.isFinite(value) && !SHORT_FRACTION.test(exact))
      return { ...style, fractions: "none" };
  }
  return style;
}

export function formatSignificant(value: number, digits: number): string {
  const rounded = Number(breakTie(value).toPrecision(digits));
  const needsExponent =
    rounded !== 0 && (Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= MIN_EXPONENTIAL_MAGNITUDE);
  const text = needsExponent ? rounded.toExponential() : String(rounded);
  return text.replaceAll("-", "−").replace("+", "");
}

/** Formats a probability as a short decimal (0.2) or else a fraction (1/3), never rounded to 0 or 1. */
export function formatProbability({ value, exact }: Quantity): string {
  const digitCount = value >= 0.9995 ? MAX_TIE_DIGITS : 3;
  const rounded = Number(breakTie(value).toPrecision(digitCount));
  return rounded !== value && exact && SHORT_FRACTION.test(exact) ? exact : String(rounded);
}

/** Formats `error` to one digit, rounded up so that it is still a bound. */
export function formatErrorBound(error: number): string {
  const [digits, exponent] = error.toExponential().split("e");
  const bound = Number(`${Math.ceil(Number(digits))}e${exponent}`);
  return bound.toExponential().replace("+", "").replace("-", "−");
}
