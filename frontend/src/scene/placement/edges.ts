/** Routing of single curves between two states: unnamed transitions and one-outcome actions. */

import { groupBy } from "@/shared/groupBy";
import { createBentCurve, evaluateCurve } from "../geometry/curve";
import { clipCurve, getDotOutline } from "../geometry/outline";
import { getDistance } from "../geometry/point";
import type { ResolvedAction, ResolvedOutcome } from "../resolvedGraph";
import { combineOptions, createSymmetricOptions } from "./options";
import type { PlacementState } from "./placementState";

export interface Edge {
  readonly resolvedAction: ResolvedAction;
  readonly branch: ResolvedOutcome;
}

/** The distance between the midpoints of parallel edges. */
const PARALLEL_EDGE_SPACING = 56;

/**
 * `bendRatio` is a fraction of the distance between the states; `t` is the dot's curve parameter.
 */
const BEND_OPTIONS = createSymmetricOptions([0.08, 0.16, 0.24, 0.33, 0.44, 0.6], (bendRatio) => ({
  bendRatio,
  t: 0.5,
  penalty: bendRatio === 0 ? 0 : 5 + 40 * Math.abs(bendRatio),
}));
const BEND_AND_DOT_OPTIONS = combineOptions(
  BEND_OPTIONS,
  createSymmetricOptions([0.1], (shift) => ({ t: 0.5 + shift, penalty: 50 * Math.abs(shift) })),
);

/** Routes short edges first, so that they stay straight and longer edges bend around them. */
export function routeEdges(placement: PlacementState, edges: readonly Edge[]): void {
  const bundles = groupBy(edges, (edge) => getEndpointIds(edge).sort().join(" "));
  const offsetEdges = [...bundles.values()].flatMap(assignOffsets);
  for (const { edge, offset } of offsetEdges.sort((a, b) => a.rank - b.rank))
    routeEdge(placement, edge, offset);
}

function getEndpointIds({ resolvedAction, branch }: Edge): string[] {
  return [resolvedAction.action.state, branch.outcome.to];
}

/** Offsets are measured to the left of the edge's direction, so opposite edges bend clockwise. */
function assignOffsets(bundle: readonly Edge[]) {
  const directions = groupBy(bundle, (edge) => edge.resolvedAction.action.state);
  return [...directions.values()].flatMap((edges) =>
    edges.map((edge, index) => ({
      edge,
      offset: ((bundle.length - 1) / 2 - index) * PARALLEL_EDGE_SPACING,
      // Quantized, so that a drag rarely changes the order.
      rank: Math.floor(
        getDistance(edge.resolvedAction.source.position, edge.branch.target.position) / 150,
      ),
    })),
  );
}

function routeEdge(
  placement: PlacementState,
  { resolvedAction, branch }: Edge,
  offset: number,
): void {
  const { source, action } = resolvedAction;
  const { target, outcome } = branch;
  const hasDot = action.name !== "";
  const buildPath = (bendRatio: number) =>
    createBentCurve(
      source.position,
      target.position,
      offset + bendRatio * getDistance(source.position, target.position),
    );

  const { bendRatio, t } = placement.selector.selectOption(`edge ${outcome.id} ${hasDot}`, {
    inputs: [
      source.position.x,
      source.position.y,
      target.position.x,
      target.position.y,
      offset * 4,
    ],
    options: hasDot ? BEND_AND_DOT_OPTIONS : BEND_OPTIONS,
    getCost({ bendRatio, t, penalty }, limit) {
      if (penalty >= limit) return penalty;
      const path = buildPath(bendRatio);
      const baseCost =
        penalty +
        (hasDot ? placement.spatialIndex.getDotCost(getDotOutline(evaluateCurve(path, t))) : 0);
      const endpointIds = [action.state, outcome.to];
      return (
        baseCost +
        placement.spatialIndex.getLineCost(
          clipCurve(path, source, target),
          endpointIds,
          limit - baseCost,
        )
      );
    },
  });
  placement.addEdge(resolvedAction, branch, buildPath(bendRatio), t);
}
