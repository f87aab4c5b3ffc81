/** The result columns of an analysis. Any one of them can be shown as the drawing's overlay. */

import { useMemo } from "react";
import { hideColumn, useActiveColumn } from "@/session/methods";
import { useShowOverlay, type ValueOverlay } from "@/session/results/overlay";
import type { Solved } from "@/session/results/solver";
import type { Session } from "@/session/session";

export interface Column {
  /** The value of `view.column` that selects this column. */
  readonly id: string;
  /** The id of its analysis, if its button can appear while another analysis is selected. */
  readonly analysis?: string;
  readonly heading: string;
  /**
   * Formatted as "Title: details". It stays visible while values are hidden, so it must contain no
   * result.
   */
  readonly caption: string;
  /** Indexed by state. */
  readonly numbers: {
    readonly values: readonly number[];
    readonly exact?: readonly string[] | null;
  };
  /** The highlighted actions of each state. */
  readonly actions?: ValueOverlay["actions"];
  /** Per-action values, and the symbol that labels them. */
  readonly byAction?: { readonly symbol: string; readonly values: ValueOverlay["q"] };
  /** Puts the column on the drawing. By default, `view.column` is set to `id`. */
  readonly show?: (session: Session) => void;
}

/** Describes the policy that an analysis applies to. */
export const POLICY_LABELS = { policy: "under this policy", optimal: "under an optimal policy" };

/** Overlays the column that is selected. `columns` must be memoised. */
export function useColumnOverlay(solved?: Solved, columns?: readonly Column[]): void {
  const id = useActiveColumn();
  const column = columns?.find((candidate) => candidate.id === id);
  useShowOverlay(
    useMemo(() => (solved && column ? buildColumnOverlay(solved, column) : null), [solved, column]),
  );
}

export function buildColumnOverlay(
  solved: Solved,
  { caption, numbers, actions, byAction }: Column,
): ValueOverlay {
  const { states } = solved.solution;
  return {
    solved,
    caption,
    values: Object.fromEntries(states.map((name, index) => [name, numbers.values[index] ?? 0])),
    actions,
    q: byAction?.values,
    symbol: byAction?.symbol,
    close: hideColumn,
  };
}

/** Converts a deterministic policy to the format of `Column.actions`. */
export function toActionLists(choice: Readonly<Record<string, string>>): Column["actions"] {
  return Object.fromEntries(Object.entries(choice).map(([state, action]) => [state, [action]]));
}
