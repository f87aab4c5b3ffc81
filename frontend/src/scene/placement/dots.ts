/** Positioning of the dot of an action with several outcomes. */

import type { Point } from "@/document/types";
import { createLine } from "../geometry/curve";
import { clipCurve, getDotOutline } from "../geometry/outline";
import {
  getAngle,
  getAngleDifference,
  getDistance,
  offsetByAngle,
  toRadians,
} from "../geometry/point";
import type { ResolvedAction } from "../resolvedGraph";
import { getMinBranchCost } from "./branches";
import { combineOptions, createSymmetricOptions } from "./options";
import type { PlacementState } from "./placementState";

/**
 * Each option is a rotation from the targets' mean direction and a fraction of their mean distance.
 */
const DOT_OPTIONS = combineOptions(
  createSymmetricOptions([15, 30, 45, 60, 80, 100, 125, 150, 180], (degrees) => ({
    turn: toRadians(degrees),
    penalty: degrees === 0 ? 0 : 3 + Math.abs(degrees) / 4,
  })),
  [
    { distanceRatio: 0.5, penalty: 0 },
    { distanceRatio: 0.68, penalty: 5 },
    { distanceRatio: 0.36, penalty: 5 },
  ],
);
const MIN_TARGET_DISTANCE = 250;
const SINGLE_TARGET_ANGLE = toRadians(-24);
const LABEL_CLEARANCE = 34;
/** Arrows that leave a dot with less angular separation than this are hard to distinguish. */
const MIN_BRANCH_ANGLE = toRadians(28);

export function selectDotPosition(
  { selector, spatialIndex }: PlacementState,
  resolvedAction: ResolvedAction,
): Point {
  const { source, action, branches } = resolvedAction;
  const targets = [...new Set(branches.map(({ target }) => target))]
    .filter((target) => target !== source)
    .map(({ position }) => position);
  const { angle, meanDistance } = getMeanTargetVector(source.position, targets);
  // Rotating left leaves space for the return arrow and for the target state's symmetric action.
  const angleOffset = targets.length === 1 && branches.length > 1 ? SINGLE_TARGET_ANGLE : 0;
  const getPosition = ({ turn, distanceRatio }: (typeof DOT_OPTIONS)[number]) =>
    offsetByAngle(source.position, angle + angleOffset + turn, distanceRatio * meanDistance);

  const selectedOption = selector.selectOption(`dot ${action.id}`, {
    inputs: [source, ...branches.map(({ target }) => target)].flatMap(({ position }) => [
      position.x,
      position.y,
    ]),
    options: DOT_OPTIONS,
    getCost(option, limit) {
      if (option.penalty >= limit) return option.penalty;
      const dot = getDotOutline(getPosition(option));
      let total =
        option.penalty +
        getNarrowAngleCost(dot.position, source.position, targets) +
        spatialIndex.getDotCost(dot);
      total += spatialIndex.getClutterCost(dot.position, LABEL_CLEARANCE, [action.state]);
      if (total >= limit) return total;
      const stem = clipCurve(createLine(source.position, dot.position), source, dot);
      total += spatialIndex.getLineCost(stem, [action.state], limit - total);
      for (const branch of branches)
        total += getMinBranchCost(spatialIndex, resolvedAction, dot, branch, limit - total);
      return total;
    },
  });
  return getPosition(selectedOption);
}

/**
 * Returns the mean direction and distance of `targets`. If their directions cancel, uses the normal
 * to the first.
 */
function getMeanTargetVector(from: Point, targets: readonly Point[]) {
  const resultant = targets.reduce(
    (sum, position) => offsetByAngle(sum, getAngle(from, position), 1),
    from,
  );
  const total = targets.reduce((sum, position) => sum + getDistance(from, position), 0);
  const normalAngle = getAngle(from, targets[0] ?? from) - Math.PI / 2;
  return {
    angle: getDistance(from, resultant) > 0.2 ? getAngle(from, resultant) : normalAngle,
    meanDistance: Math.max(total / (targets.length || 1), MIN_TARGET_DISTANCE),
  };
}

/**
 * Returns the penalty for lines, including the stem, that leave `dot` within `MIN_BRANCH_ANGLE`.
 */
function getNarrowAngleCost(dot: Point, source: Point, targets: readonly Point[]): number {
  const angles = [source, ...targets]
    .map((position) => getAngle(dot, position))
    .sort((a, b) => a - b);
  if (angles.length < 2) return 0;
  return angles.reduce((total, angle, index) => {
    const separation = getAngleDifference(angles.at(index - 1) ?? angle, angle);
    return total + 45 * Math.max(0, 1 - separation / MIN_BRANCH_ANGLE);
  }, 0);
}
