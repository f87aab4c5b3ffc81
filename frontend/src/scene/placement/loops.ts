/** Routing of self-loops. */

import { createAdjacentBox } from "../geometry/box";
import { clipCurve, createConnector, getDotOutline } from "../geometry/outline";
import { offsetByAngle, toRadians } from "../geometry/point";
import type { Edge } from "./edges";
import { combineOptions, createSymmetricOptions } from "./options";
import type { PlacementState } from "./placementState";

/** Prefers the upward direction, then axis-aligned directions, then diagonals. */
const LOOP_OPTIONS = combineOptions(
  createSymmetricOptions([15, 30, 45, 60, 75, 90, 105, 120, 135, 150, 165, 180], (turn) => ({
    angle: toRadians(turn - 90),
    penalty: (turn === 0 ? 0 : 4) + (turn % 90 === 0 ? 0 : 2) + (turn % 45 === 0 ? 0 : 3),
  })),
  [
    { apexDistance: 102, penalty: 0 },
    { apexDistance: 136, penalty: 12 },
  ],
);

/**
 * The cap on the cost of obstacles at the loop's label, since the label can be placed elsewhere.
 */
const MAX_LABEL_COST = 20;

export function routeLoop(placement: PlacementState, { resolvedAction, branch }: Edge): void {
  const { source, action } = resolvedAction;
  const { spatialIndex, labelSizes } = placement;
  const hasDot = action.name !== "";
  const label = labelSizes.get(hasDot ? action.id : branch.outcome.id);

  const selectApex = () => {
    const { angle, apexDistance } = placement.selector.selectOption(
      `loop ${branch.outcome.id} ${hasDot}`,
      {
        inputs: [source.position.x, source.position.y, label?.width ?? 0, label?.height ?? 0],
        options: LOOP_OPTIONS,
        getCost({ angle, apexDistance, penalty }, limit) {
          if (penalty >= limit) return penalty;
          const apex = offsetByAngle(source.position, angle, apexDistance);
          const labelCost = label
            ? spatialIndex.getTextCost(createAdjacentBox(apex, angle, 12, label), [])
            : 0;
          const baseCost =
            penalty +
            2 *
              spatialIndex.getClutterCost(
                offsetByAngle(source.position, angle, apexDistance - 28),
                14,
                [action.state],
              ) +
            Math.min(labelCost, MAX_LABEL_COST) +
            (hasDot ? spatialIndex.getDotCost(getDotOutline(apex)) : 0);
          const curve = clipCurve(
            createConnector(source.position, apex, source.position),
            source,
            source,
          );
          return baseCost + spatialIndex.getLineCost(curve, [action.state], limit - baseCost);
        },
      },
    );
    return offsetByAngle(source.position, angle, apexDistance);
  };
  const apex = (hasDot && action.position) || selectApex();
  placement.addEdge(
    resolvedAction,
    branch,
    createConnector(source.position, apex, source.position),
    0.5,
  );
}
