/** Splits a typed label into terms, and classifies each by its form. Nothing is evaluated here. */

import { parseProbability } from "./numbers";
import type { NumberLiteral } from "./types";

/**
 * - "word": it cannot be a number.
 * - "probability", "reward": its notation determines its field, as in `0.2`, `p=1`, `-2` and `r=2`.
 * - "number": any other valid literal, such as `2`.
 * - "expression": it may be an expression or a mistyped number, such as `1-p` or `0..7`.
 */
export type TermKind = "word" | "probability" | "reward" | "number" | "expression";

export interface Term {
  readonly kind: TermKind;
  /** The offset of the term in the label. */
  readonly start: number;
  /** The term without `p=`, `r=` or a trailing separator. */
  readonly literal: NumberLiteral;
}

const DECIMAL = String.raw`(?:\d+(?:[.,]\d+)*\.?|[.,]\d+)(?:[eE][+\-−]?\d+)?`;
const NUMBER = String.raw`(?:${DECIMAL}(?: ?/ ?${DECIMAL}| ?%)?|\p{No})`;
const UNSIGNED_NUMBER = new RegExp(`^${NUMBER}$`, "u");
const SIGNED_NUMBER = new RegExp(String.raw`^[+\-−]${NUMBER}$`, "u");
const WORD_WITH_SIGNED_NUMBER = new RegExp(String.raw`^(.*\p{L})\s*([+\-−])\s*(${NUMBER})$`, "u");
const PROBABILITY_NOTATION = /^0?[.,]\d|^1[.,]0+$|[/%]|e[-−]|\p{No}/iu;
const IDENTIFIER = /[\p{L}_\\][\p{L}\p{M}\p{N}_{}]*/gu;

/** Whitespace ends a term, except inside quotes or parentheses and around a binary operator. */
const TERM = /^["“„].*["”“]|(?:\([^()]*\)|\s*[*/^=<>≤≥]\s*|\s*[+\-−]\s+|\s+%|\S)+/gsu;

/** The conventional names of a probability, which are parameters even before they are defined. */
const CONVENTIONAL_PARAMETER = /^[pqα-ω]$/u;

export function splitTerms(text: string, parameterNames: readonly string[]): Term[] {
  return Array.from(normalizeWidth(text).matchAll(TERM), ({ 0: term, index }) => ({
    start: index,
    ...classifyTerm(term.trim().replace(/[,;:]$/, ""), parameterNames),
  }));
}

/** Replaces full-width forms and the en dash. Offsets in `text` are preserved. */
export function normalizeWidth(text: string): string {
  return text
    .replace(/[\uff01-\uff5e]/g, (character) => character.normalize("NFKC"))
    .replace(/。(?=\d)/g, ".")
    .replaceAll("–", "−");
}

/** Splits `Study-2` or `Study - 2` into a name and a reward. Undefined for any other form. */
export function splitJoinedReward(text: string): { name: string; reward: string } | undefined {
  const [, name, sign, number] = WORD_WITH_SIGNED_NUMBER.exec(normalizeWidth(text)) ?? [];
  return name ? { name: text.slice(0, name.length), reward: `${sign}${number}` } : undefined;
}

/** Whether `term` may be a probability. The server checks the value of an expression. */
export function canBeProbability({ kind, literal }: Term): boolean {
  if (kind === "number") return parseProbability(literal) !== undefined;
  return kind === "probability" || (kind === "expression" && !/^[+\-−]/.test(literal));
}

function classifyTerm(literal: string, parameterNames: readonly string[]): Omit<Term, "start"> {
  const [, key, value] = /^([pr]) ?= ?(.+)$/i.exec(literal) ?? [];
  if (value) return { kind: key?.toLowerCase() === "p" ? "probability" : "reward", literal: value };
  if (SIGNED_NUMBER.test(literal)) return { kind: "reward", literal };
  if (UNSIGNED_NUMBER.test(literal))
    return { kind: PROBABILITY_NOTATION.test(literal) ? "probability" : "number", literal };
  return { kind: resemblesExpression(literal, parameterNames) ? "expression" : "word", literal };
}

function resemblesExpression(term: string, parameterNames: readonly string[]): boolean {
  // A quoted term is a name, and so is a comparison such as `stock=2`.
  if (/^["“„]|^[^(]*[=<>≤≥]/.test(term)) return false;
  const identifiers = term.match(IDENTIFIER) ?? [];
  const isParameter = (name: string) =>
    CONVENTIONAL_PARAMETER.test(name) || parameterNames.includes(name);
  return (
    /\p{N}/u.test(term.replace(IDENTIFIER, "")) ||
    /^[+\-−][\p{L}(]|.\*./u.test(term) ||
    (identifiers.length > 0 && identifiers.every(isParameter))
  );
}
