/** Routing of the outcome arrows that start at an action's dot. */

import { type Curve, createBentCurve, shortenCurve } from "../geometry/curve";
import { clipCurve, type Outline } from "../geometry/outline";
import { getAngle, getDistance, getSignedAngleDifference } from "../geometry/point";
import type { ResolvedAction, ResolvedOutcome } from "../resolvedGraph";
import { createSymmetricOptions } from "./options";
import type { PlacementState } from "./placementState";
import type { SpatialIndex } from "./spatialIndex";

/** Offsets added to the default bend, as fractions of the distance from the dot to the target. */
const BEND_OPTIONS = createSymmetricOptions(
  [0.07, 0.14, 0.22, 0.32, 0.44, 0.6],
  (extraBend) => extraBend,
);
/** The minimum bend of an arrow back to the source state, which separates it from the stem. */
const MIN_RETURN_BEND = 45;

function buildBranchPath(
  { source, branches }: ResolvedAction,
  dot: Outline,
  { target }: ResolvedOutcome,
  extraBend: number,
): Curve {
  const length = getDistance(dot.position, target.position);
  const getTurnAngle = ({ position }: Outline) =>
    getSignedAngleDifference(
      getAngle(source.position, dot.position),
      getAngle(dot.position, position),
    );
  // Bend towards the stem's direction, so that the arrow continues it smoothly.
  if (target !== source) {
    return createBentCurve(
      dot.position,
      target.position,
      (0.13 * Math.sin(getTurnAngle(target)) + extraBend) * length,
    );
  }
  const otherTarget = branches.find((branch) => branch.target !== source)?.target;
  const outerSide = otherTarget && getTurnAngle(otherTarget) > 0 ? -1 : 1;
  const side = extraBend < 0 ? -outerSide : outerSide;
  return createBentCurve(
    dot.position,
    target.position,
    side * (MIN_RETURN_BEND + (Math.abs(extraBend) * length) / 2),
  );
}

function createCostFunction(
  spatialIndex: SpatialIndex,
  resolvedAction: ResolvedAction,
  dot: Outline,
  branch: ResolvedOutcome,
) {
  const ownerIds = [resolvedAction.action.id, branch.outcome.to];
  const length = Math.max(getDistance(dot.position, branch.target.position), 200);
  return (extraBend: number, limit: number) => {
    const penalty = extraBend === 0 ? 0 : 3 + (Math.abs(extraBend) * length) / 5;
    if (penalty >= limit) return penalty;
    const curve = clipCurve(
      buildBranchPath(resolvedAction, dot, branch, extraBend),
      dot,
      branch.target,
    );
    // Skip the start of the curve, where all arrows of a dot are necessarily close.
    return penalty + spatialIndex.getLineCost(shortenCurve(curve, 8, 0), ownerIds, limit - penalty);
  };
}

/** Returns the minimum routing cost of `branch` from `dot`, capped at `limit`. */
export function getMinBranchCost(
  spatialIndex: SpatialIndex,
  resolvedAction: ResolvedAction,
  dot: Outline,
  branch: ResolvedOutcome,
  limit: number,
): number {
  const getCost = createCostFunction(spatialIndex, resolvedAction, dot, branch);
  return BEND_OPTIONS.reduce(
    (minCost, extraBend) => Math.min(minCost, getCost(extraBend, minCost)),
    limit,
  );
}

/** Arrows back to the source state are routed last, since they can use either side of the stem. */
export function routeBranches(
  placement: PlacementState,
  resolvedAction: ResolvedAction,
  dot: Outline,
): void {
  const getReturnRank = (branch: ResolvedOutcome) =>
    Number(branch.target === resolvedAction.source);
  for (const branch of resolvedAction.branches.toSorted(
    (a, b) => getReturnRank(a) - getReturnRank(b),
  )) {
    const extraBend = placement.selector.selectOption(`branch ${branch.outcome.id}`, {
      inputs: [resolvedAction.source, dot, branch.target].flatMap(({ position }) => [
        position.x,
        position.y,
      ]),
      options: BEND_OPTIONS,
      getCost: createCostFunction(placement.spatialIndex, resolvedAction, dot, branch),
    });
    placement.addArrow(dot, branch, buildBranchPath(resolvedAction, dot, branch, extraBend));
  }
}
