/** Presenter navigation: gain, then bias, then relative value iteration. */

import { selectAlgorithm, showColumn, stepColumn } from "@/session/methods";
import type { Session } from "@/session/session";
import { showSweep } from "@/session/stepping";
import { viewState } from "@/session/view/view";

export function stepAverageReward(session: Session, direction: 1 | -1): void {
  const { column, valueSource } = viewState.get(session);
  if (direction > 0 && column === "bias" && valueSource === "optimal")
    startRelativeIteration(session);
  else stepColumn(session, ["gain", "bias"], direction);
}

/** Selects the bias column first, so that closing the run shows it, not the discounted values. */
export function startRelativeIteration(session: Session): void {
  showColumn(session, "bias");
  selectAlgorithm(session, "relative_value_iteration");
  showSweep(session, 0);
}
