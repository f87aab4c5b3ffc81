/**
 * The label shorthand: `Pub 0.2 +1` is a name, a probability and a reward, each optional. Text that
 * can be read in several ways yields every reading, and the user chooses one.
 */

import { canBeProbability, splitJoinedReward, splitTerms, type Term } from "./labelTerms";
import type { NumberLiteral } from "./types";

export interface Label {
  readonly name: string;
  readonly probability: NumberLiteral;
  readonly reward: NumberLiteral;
}

export type LabelField = keyof Label;

/** The fields that a text sets. The other fields keep their values. */
export type Reading = Partial<Label>;

export interface LabelContext {
  /** A "connection" is a new arrow that may remain unnamed, so a bare `1` is its probability. */
  readonly target: "state" | "action" | "connection";
  /** The fields that the text may set. */
  readonly fields: readonly LabelField[];
  /** The names in use for this kind of element. */
  readonly knownNames: readonly string[];
  readonly parameterNames: readonly string[];
}

type GetRoles = (term: Term) => readonly LabelField[];

const QUOTED = /^["“„](.*)["”“]$/su;
const NUMBERED_NAME = /^(.*\S)\s+(\d+)$/;

/** Returns the readings of `text` in the name field, the likeliest first. There is at least one. */
export function readNameField(text: string, context: LabelContext): Reading[] {
  const terms = splitTerms(text, context.parameterNames);
  const getRoles: GetRoles = (term) => getNameFieldRoles(term, terms, context);
  const readings = listReadings(text, terms, context.fields, getRoles);
  if (readings.length === 0) {
    // The notation conflicts, as in `go 0.5 0.3`, so any number may be the reward or in the name.
    return listReadings(text, terms, context.fields, (term) =>
      term.kind === "word"
        ? ["name"]
        : [...new Set([...getRoles(term), "reward", "name"] as const)],
    );
  }
  // The reading with the longest name is last. It needs no confirmation if that name is expected.
  const longest = readings.at(-1) ?? {};
  if (longest.name && isExpectedName(longest.name, context)) return [longest];
  const mayEndInReward =
    longest.reward === undefined && terms.some(({ kind }) => kind === "expression");
  const joined = mayEndInReward && splitJoinedReward(longest.name ?? "");
  const endsInWord =
    joined && splitTerms(joined.name, context.parameterNames).at(-1)?.kind === "word";
  return endsInWord ? [{ ...longest, ...joined }, ...readings] : readings;
}

/** Returns the readings of `text` in the probability field, where any text may be an expression. */
export function readProbabilityField(text: string, context: LabelContext): Reading[] {
  const terms = splitTerms(text, context.parameterNames);
  const readings = listReadings(text, terms, context.fields, (term) => {
    if (term.kind === "word") return ["name"];
    if (term.kind === "reward") return ["reward"];
    const followsProbability = terms.some(
      (other) => other.start < term.start && canBeProbability(other),
    );
    return followsProbability && term.kind !== "probability" ? ["reward"] : ["probability"];
  }).filter(({ name }) => name === undefined || terms[0]?.kind === "word");
  return (readings.length > 0 ? readings : [{ probability: text }]).flatMap((reading) => {
    const { name, ...numbers } = reading;
    if (name === undefined) {
      // `1 -p` and `p +0.1` may each be one expression.
      const mayBeWhole = terms.length > 1 && terms.some(({ kind }) => kind === "expression");
      return mayBeWhole && numbers.reward ? [reading, { probability: text }] : [reading];
    }
    const asProbability =
      numbers.probability === undefined ? { ...numbers, probability: name } : undefined;
    if (!context.fields.includes("name")) return [asProbability ?? { probability: text }];
    return asProbability && !/^["“„]/.test(text) ? [reading, asProbability] : [reading];
  });
}

function getNameFieldRoles(
  term: Term,
  terms: readonly Term[],
  { target }: LabelContext,
): LabelField[] {
  const { kind, literal, start } = term;
  if (kind === "reward") return ["reward"];
  if (kind === "word" || (target === "state" && start === 0)) return ["name"];
  if (kind === "probability") return target === "state" ? ["reward", "name"] : ["probability"];
  const isUnnamed = terms.every((other) => other === term || other.kind === "reward");
  if (target === "connection" && literal === "1" && isUnnamed) return ["probability"];
  if (!canBeProbability(term)) return ["reward", "name"];
  return kind === "number" ? ["reward", "probability", "name"] : ["probability", "reward", "name"];
}

/**
 * Assigns trailing `terms` to distinct `fields` in every way that `getRoles` allows. The terms
 * before them are the name, which must end in a term that has the role "name".
 */
function listReadings(
  text: string,
  terms: readonly Term[],
  fields: readonly LabelField[],
  getRoles: GetRoles,
): Reading[] {
  const lastTerm = terms.at(-1);
  if (!lastTerm) return [{}];
  return getRoles(lastTerm).flatMap((role) => {
    if (role === "name") return [{ name: QUOTED.exec(text)?.[1] ?? text }];
    if (!fields.includes(role)) return [];
    const prefix = text.slice(0, lastTerm.start).replace(/[,;:，；：]?\s*$/, "");
    const freeFields = fields.filter((field) => field !== role);
    return listReadings(prefix, terms.slice(0, -1), freeFields, getRoles).map((reading) => ({
      ...reading,
      [role]: lastTerm.literal,
    }));
  });
}

/** Whether `name` is in use, or is a numbered state that starts or continues a series: `Class 2`. */
function isExpectedName(name: string, { target, knownNames }: LabelContext): boolean {
  if (knownNames.includes(name)) return true;
  const [, stem, index] = NUMBERED_NAME.exec(name) ?? [];
  if (target !== "state" || !stem) return false;
  return Number(index) <= 1 || knownNames.some((other) => NUMBERED_NAME.exec(other)?.[1] === stem);
}
