import { useMemo } from "react";
import { hideColumn } from "@/session/methods";
import type { SolvedProps } from "@/session/registry";
import { useShowOverlay } from "@/session/results/overlay";

/** Overlays the solution's own values. They may be infinite, so they are not a `Column`. */
export function SolutionOverlay({ solved, valueSource, title }: SolvedProps & { title: string }) {
  const overlay = useMemo(() => {
    const { optimal, policy } = solved.solution;
    const isOptimal = valueSource === "optimal";
    const { values, q } = isOptimal ? optimal : policy;
    const caption = `${title}: ${isOptimal ? "the optimal values and actions" : "the policy’s values"}`;
    const actions = isOptimal ? optimal.actions : undefined;
    return { solved, caption, values, q, actions, close: hideColumn };
  }, [solved, valueSource, title]);
  useShowOverlay(overlay);
  return null;
}
