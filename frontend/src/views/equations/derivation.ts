/**
 * Splits a Bellman equation into TeX segments between which a line may wrap. State and action names
 * are kept out of the TeX.
 */

import type { Equation } from "@/api/types";
import { formatQuantity, getCommonStyle, type NumberStyle, toQuantity } from "@/shared/numbers";
import { formatInputTex, formatValueTex, parenthesizeNegative } from "./tex";

type Term = Equation["terms"][number];
type Amount = Equation["value"];

export interface Segment {
  /** The operator that joins it to the previous segment. */
  readonly before?: string;
  readonly tex: string;
  readonly after?: string;
  /** The text under the segment's underbrace. */
  readonly label?: string;
  /** The action that it represents, and optionally one successor state. */
  readonly source?: { readonly action: string; readonly to?: string };
  readonly highlighted?: boolean;
  /** On an ellipsis segment, the number of segments that it replaces. */
  readonly omittedCount?: number;
}

export interface Derivation {
  /** The right-hand side, with the numbers filled in. */
  readonly substituted: readonly Segment[];
  /** Immediate reward, discounted future, and their sum. */
  readonly decomposition: readonly Segment[];
}

/** With at most this many actions, the expected value of a two-outcome action is expanded. */
const MAX_EXPANDED_ACTIONS = 2;

const toAmountQuantity = ({ value, exact }: Amount) => toQuantity(value, exact);

/**
 * Creates a formatter that writes the equation's numbers either all as fractions or all as
 * decimals.
 */
function createFormatter(
  { terms, discount, value, future }: Equation,
  preferredStyle: NumberStyle,
) {
  const parts = terms.flatMap(({ q, next_value, successors }) => [
    q,
    next_value,
    ...successors.map((successor) => successor.value),
  ]);
  const style = getCommonStyle(
    [discount, value, future, ...parts].map(toAmountQuantity),
    preferredStyle,
  );
  return {
    style,
    formatValue: (amount: Amount) => formatValueTex(toAmountQuantity(amount), style),
    formatInput: (amount: Amount) => formatInputTex(toAmountQuantity(amount), style),
  };
}

type Formatter = ReturnType<typeof createFormatter>;

/** Derives v(s) with one segment per action, truncated to `maxSegments`. */
export function deriveStateValue(
  equation: Equation,
  style: NumberStyle,
  maxSegments: number,
): Derivation {
  const { operator, terms, discount } = equation;
  const formatter = createFormatter(equation, style);
  if (terms.length === 0)
    return { substituted: [{ tex: formatter.formatInput(equation.reward) }], decomposition: [] };

  const buildSegment = (term: Term): Segment => {
    const nextValueTex =
      term.successors.length === 2 && terms.length <= MAX_EXPANDED_ACTIONS
        ? `(${term.successors.map((successor) => formatProduct(successor, formatter)).join(" + ")})`
        : parenthesizeNegative(formatter.formatValue(term.next_value));
    const q = `${formatter.formatInput(term.reward)} + ${formatter.formatInput(discount)} \\cdot ${nextValueTex}`;
    const isWeighted = operator === "sum" && term.weight.value !== 1;
    return {
      tex: isWeighted ? `${formatter.formatInput(term.weight)}\\,\\bigl(${q}\\bigr)` : q,
      label: term.action,
      source: { action: term.action },
      highlighted: term.best,
    };
  };
  const decomposition = buildDecomposition(
    equation.reward,
    equation.future,
    equation.value,
    formatter,
  );
  if (operator === "sum") {
    const policyTerms = terms.filter(({ weight }) => weight.value !== 0);
    const visibleTerms = selectTopItems(
      policyTerms,
      maxSegments,
      ({ weight }) => toAmountQuantity(weight).value,
    );
    return {
      substituted: joinSegments(visibleTerms.map(buildSegment), policyTerms.length, "+"),
      decomposition,
    };
  }
  const sign = operator === "max" ? 1 : -1;
  const visibleTerms = selectTopItems(terms, maxSegments, ({ q, best }) =>
    best ? Infinity : sign * toAmountQuantity(q).value,
  );
  const segments = joinSegments(visibleTerms.map(buildSegment), terms.length, ",");
  return {
    substituted: encloseSegments(segments, `\\${operator}\\bigl\\{`, "\\bigr\\}"),
    decomposition,
  };
}

/** Derives q(s,a) with one segment per successor state, truncated to `maxSegments`. */
export function deriveActionValue(
  equation: Equation,
  { action, reward, successors, omitted, future, q }: Term,
  style: NumberStyle,
  maxSegments: number,
): Derivation {
  const formatter = createFormatter(equation, style);
  const visibleSuccessors = selectTopItems(
    successors,
    maxSegments,
    ({ probability }) => toAmountQuantity(probability).value,
  );
  const segments = visibleSuccessors.map((successor) => ({
    tex: formatProduct(successor, formatter),
    label: successor.state,
    source: { action, to: successor.state },
  }));
  const opening = `${formatter.formatInput(reward)} + ${formatter.formatInput(equation.discount)} \\cdot \\bigl(`;
  return {
    substituted: encloseSegments(
      joinSegments(segments, successors.length + (omitted?.count ?? 0), "+"),
      opening,
      "\\bigr)",
    ),
    decomposition: buildDecomposition(reward, future, q, formatter),
  };
}

function formatProduct(
  { probability, value }: Term["successors"][number],
  formatter: Formatter,
): string {
  return `${formatter.formatInput(probability)} \\cdot ${parenthesizeNegative(formatter.formatValue(value))}`;
}

function buildDecomposition(
  reward: Amount,
  future: Amount,
  total: Amount,
  formatter: Formatter,
): Segment[] {
  const sum = toAmountQuantity(total);
  const decimalStyle = { ...formatter.style, fractions: "none" } as const;
  const rounded = Number(formatQuantity(sum, decimalStyle).replaceAll("−", "-"));
  const relation = Number.isFinite(sum.value) && rounded !== sum.value ? "\\approx" : "=";
  const [tex, decimal] = [formatter.formatValue(total), formatValueTex(sum, decimalStyle)];
  return [
    { before: "=", tex: formatter.formatInput(reward), label: "immediate reward" },
    {
      before: "+",
      tex: parenthesizeNegative(formatter.formatValue(future)),
      label: "discounted future",
    },
    tex.includes("frac")
      ? { before: "=", tex: `${tex} ${relation} ${decimal}`, highlighted: true }
      : { before: sum.exact === tex ? "=" : relation, tex, highlighted: true },
  ];
}

/** Joins `segments` with `sign`, and appends an ellipsis if there are fewer than `totalCount`. */
function joinSegments(
  segments: readonly Segment[],
  totalCount: number,
  sign: "+" | ",",
): Segment[] {
  const omittedCount = totalCount - segments.length;
  const allSegments = omittedCount > 0 ? [...segments, { tex: "\\cdots", omittedCount }] : segments;
  return allSegments.map((segment, index) =>
    sign === "+"
      ? { ...segment, before: index > 0 ? sign : undefined }
      : { ...segment, after: index < allSegments.length - 1 ? sign : undefined },
  );
}

function encloseSegments(
  segments: readonly Segment[],
  opening: string,
  closing: string,
): Segment[] {
  return segments.map((segment, index) => ({
    ...segment,
    before: index === 0 ? opening : segment.before,
    after: index === segments.length - 1 ? closing : segment.after,
  }));
}

/** Formats the equation in symbols, with the given subscripts on its left and right sides. */
export function formatSymbolicEquation(
  { operator, terms }: Equation,
  letter: "v" | "q",
  leftSubscript: string,
  rightSubscript: string,
): string {
  const q = `r(s,a) + \\gamma \\sum_{s'} p(s'|s,a)\\, v_{${rightSubscript}}(s')`;
  if (letter === "q") return `q_{${leftSubscript}}(s,a) = ${q}`;
  if (terms.length === 0) return `v_{${leftSubscript}}(s) = R(s)`;
  if (terms.every(({ action }) => action === ""))
    return `v_{${leftSubscript}}(s) = ${q.replaceAll(",a", "")}`;
  const operatorTex = operator === "sum" ? "\\sum_a \\pi(a|s)" : `\\${operator}_a`;
  return `v_{${leftSubscript}}(s) = ${operatorTex} {\\bigl[${q}\\bigr]}`;
}

/**
 * Returns the `maxCount` items of largest weight, in their original order. Returns all items if
 * only one would be omitted, since the ellipsis would be no shorter.
 */
function selectTopItems<Item>(
  items: readonly Item[],
  maxCount: number,
  getWeight: (item: Item) => number,
): readonly Item[] {
  if (items.length <= maxCount + 1) return items;
  const getSortKey = (item: Item) => (Number.isNaN(getWeight(item)) ? -Infinity : getWeight(item));
  const topItems = new Set(
    [...items].sort((a, b) => getSortKey(b) - getSortKey(a) || 0).slice(0, maxCount),
  );
  return items.filter((item) => topItems.has(item));
}
