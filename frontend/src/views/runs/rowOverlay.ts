import type { ValueOverlay } from "@/session/results/overlay";
import type { Solved } from "@/session/results/solver";
import { showExactValues } from "@/session/stepping";

/** A run that is fetched in one response, with one row per step. */
interface TabulatedRun {
  readonly solved: Solved;
  readonly states: readonly string[];
  readonly values: readonly (readonly number[])[];
  readonly actions: readonly ValueOverlay["actions"][];
  readonly q: readonly ValueOverlay["q"][] | null;
}

/** `qIndex` is the subscript of the row's q-values. */
export function buildRowOverlay(
  run: TabulatedRun,
  row: number,
  qIndex: number,
  caption: string,
): ValueOverlay {
  const values = (run.values[row] ?? []).map((value, index) => [run.states[index], value]);
  return {
    solved: run.solved,
    caption,
    values: Object.fromEntries(values),
    actions: run.actions[row],
    q: run.q?.[row],
    qIndices: Object.fromEntries(run.states.map((state) => [state, qIndex])),
    close: showExactValues,
  };
}
