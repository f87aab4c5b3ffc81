import { useMemo } from "react";
import { hideColumn } from "@/session/methods";
import { useShowOverlay } from "@/session/results/overlay";
import type { Solved } from "@/session/results/solver";

export const MISSING_TARGETS_HINT = "Select states, and choose “Reach these”.";

/** Replaces the drawing's numbers by a hint, while the property has no target. */
export function MissingTargetsOverlay({ solved }: { solved: Solved }) {
  useShowOverlay(
    useMemo(
      () => ({ solved, caption: MISSING_TARGETS_HINT, values: {}, close: hideColumn }),
      [solved],
    ),
  );
  return null;
}
