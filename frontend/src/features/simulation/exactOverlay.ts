import type { ValueOverlay } from "@/session/results/overlay";
import type { Solved } from "@/session/results/solver";
import { showExactValues } from "@/session/stepping";
import type { ValueSource } from "@/session/view/view";
import { toActionLists } from "@/views/analyses/columns";

/** Builds an overlay of the exact values, for comparison with sampled returns. */
export function buildExactOverlay(
  solved: Solved,
  valueSource: ValueSource,
  caption: string,
): ValueOverlay {
  const { solution } = solved;
  const { values, q } = solution[valueSource];
  const baseOverlay = { solved, caption, values, q, close: showExactValues };
  if (valueSource === "optimal")
    return { ...baseOverlay, actions: toActionLists(solution.optimal.choice) };
  const policy = Object.entries(solution.weights?.policy ?? {}).map(([state, probabilities]) => [
    state,
    Object.fromEntries(Object.entries(probabilities).map(([action, { value }]) => [action, value])),
  ]);
  return { ...baseOverlay, policy: Object.fromEntries(policy) };
}
