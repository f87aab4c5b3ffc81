/** Routing of the short incoming arrow that marks a start state. */

import { type Curve, createLine } from "../geometry/curve";
import { clipCurve, getDotOutline } from "../geometry/outline";
import { offsetByAngle, toRadians } from "../geometry/point";
import type { StateNode } from "../resolvedGraph";
import { createSymmetricOptions } from "./options";
import type { PlacementState } from "./placementState";

const TAIL_DISTANCE = 96;

const ANGLE_OPTIONS = createSymmetricOptions(
  [22.5, 45, 67.5, 90, 112.5, 135, 157.5, 180],
  (turn) => ({
    angle: toRadians(180 + turn),
    penalty: Math.abs(turn) / 8 + (turn % 45 === 0 ? 0 : 5),
  }),
);

export function routeStartArrow(placement: PlacementState, node: StateNode): void {
  const { id } = node.state;
  const buildArrow = (angle: number): Curve => {
    const tail = offsetByAngle(node.position, angle, TAIL_DISTANCE);
    return clipCurve(createLine(tail, node.position), getDotOutline(tail), node);
  };
  const { angle } = placement.selector.selectOption(`start ${id}`, {
    inputs: [node.position.x, node.position.y],
    options: ANGLE_OPTIONS,
    getCost: ({ angle, penalty }, limit) =>
      penalty + placement.spatialIndex.getLineCost(buildArrow(angle), [id], limit - penalty),
  });
  const arrow = buildArrow(angle);
  placement.startArrows.set(id, arrow);
  placement.spatialIndex.addArrow(`start ${id}`, arrow);
}
