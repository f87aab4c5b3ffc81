/** Converts a drawing to table rows, and filters and serialises them. */

import type { Drawing, Id, NumberLiteral } from "@/document/types";

/** A transition with state and action names and unparsed numbers. */
export interface TransitionEntry {
  readonly from: string;
  readonly action: string;
  readonly to: string;
  readonly probability: NumberLiteral;
  readonly reward: NumberLiteral;
}

export const BLANK_ENTRY: TransitionEntry = {
  from: "",
  action: "",
  to: "",
  probability: "",
  reward: "",
};

export interface TransitionRow extends TransitionEntry {
  /** The id of the outcome. */
  readonly id: Id;
  readonly stateId: Id;
  readonly actionId: Id;
}

export function buildTransitionRows({ states, actions, outcomes }: Drawing): TransitionRow[] {
  const stateNameById = new Map(states.map(({ id, name }) => [id, name]));
  const actionById = new Map(actions.map((action) => [action.id, action]));
  return outcomes.map(({ id, action: actionId, to, probability, reward }) => {
    const { state: stateId = "", name: action = "" } = actionById.get(actionId) ?? {};
    const from = stateNameById.get(stateId) ?? "";
    return {
      id,
      stateId,
      actionId,
      from,
      action,
      to: stateNameById.get(to) ?? "",
      probability,
      reward,
    };
  });
}

export type RowNames = Partial<Record<"from" | "action" | "to", string>>;

/**
 * Returns a case-insensitive predicate that requires every term of `filter`. `from:A`, `action:go`
 * and `to:B` match that field exactly; any text before them matches a substring of any name.
 */
export function createRowMatcher(filter: string): (names: RowNames) => boolean {
  const predicates = filter
    .toLowerCase()
    .split(/\s+(?=(?:from|action|to):)/)
    .map((term) => term.trim())
    .map((term) => {
      const field = (["from", "action", "to"] as const).find((candidate) =>
        term.startsWith(`${candidate}:`),
      );
      const name = field && term.slice(field.length + 1).trim();
      if (field) return (names: RowNames) => !name || names[field]?.toLowerCase() === name;
      return ({ from, action, to }: RowNames) =>
        [from, action, to].some((rowName) => rowName?.toLowerCase().includes(term));
    });
  return (names) => predicates.every((predicate) => predicate(names));
}

/** Formats `rows` as tab-separated values, the clipboard format of spreadsheets. */
export function formatTsv(rows: readonly (readonly string[])[]): string {
  return rows.map((cells) => `${cells.map(escapeTsvCell).join("\t")}\n`).join("");
}

/** A leading space stops a spreadsheet from evaluating `text` as a formula. Pasting trims it. */
function escapeTsvCell(text: string): string {
  const escaped = /^[=+\-@]/.test(text) && !/^[+-][\d.,]+%?$/.test(text) ? ` ${text}` : text;
  return /["\t\n]/.test(escaped) ? `"${escaped.replaceAll('"', '""')}"` : escaped;
}
