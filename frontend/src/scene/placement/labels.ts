/**
 * Label placement for dots, arrows and states. Labels displaced by obstacles get a leader line.
 */

import type { Id, Point } from "@/document/types";
import {
  type Box,
  clampToBox,
  createAdjacentBox,
  createCenteredBox,
  type Size,
} from "../geometry/box";
import {
  type Curve,
  createLine,
  evaluateCurve,
  getTangentAngle,
  shortenCurve,
} from "../geometry/curve";
import {
  addPoints,
  getDistance,
  interpolatePoints,
  offsetByAngle,
  subtractPoints,
  toRadians,
} from "../geometry/point";
import {
  combineOptions,
  createSymmetricOptions,
  type Options,
  type PenalizedOption,
} from "./options";
import type { PlacementState, Route } from "./placementState";

export interface LabelPosition {
  readonly box: Box;
  readonly leader: Curve | undefined;
}

/** The shape that a label is attached to: an arrow or a circle. */
export type Anchor =
  Route | { readonly position: Point; readonly radius: number; readonly stem?: Curve };

/** A label farther than this from its anchor gets a leader line. */
const MIN_LEADER_DISTANCE = 18;

/** Exceeds the cost of a leader line, which leaves no doubt about a label's arrow. */
const AMBIGUITY_COST = 250;

const GAP_OPTIONS: Options<PenalizedOption & { readonly gap: number }> = [
  { gap: 5, penalty: 0 },
  { gap: 12, penalty: 9 },
  { gap: 28, penalty: 45 },
  { gap: 48, penalty: 60 },
  { gap: 76, penalty: 80 },
  { gap: 112, penalty: 110 },
  { gap: 160, penalty: 150 },
];

const RADIAL_OPTIONS = combineOptions(
  createSymmetricOptions([90, 180, 45, 135, 22.5, 67.5, 112.5, 157.5], (turn) => ({
    angle: toRadians(turn - 90),
    penalty: Math.abs(turn) / 180 + (turn % 90 === 0 ? 0 : 2) + (turn % 45 === 0 ? 0 : 2),
  })),
  GAP_OPTIONS,
);

const CURVE_OPTIONS = combineOptions(
  combineOptions(
    createSymmetricOptions([0.08, 0.16, 0.24, 0.32, 0.4], (shift) => ({
      t: 0.5 + shift,
      penalty: 40 * Math.abs(shift),
    })),
    [
      { side: 1, penalty: 0 },
      { side: -1, penalty: 0 },
    ],
  ),
  GAP_OPTIONS,
);

/** A point on the anchor, and the direction from that point to the label. */
interface Attachment {
  readonly point: Point;
  readonly angle: number;
  readonly penalty: number;
}

/** `getPenalty` is an additional cost of the label's box. */
export function positionLabel(
  placement: PlacementState,
  key: string,
  owner: Id,
  anchor: Anchor,
  size: Size,
  getPenalty?: (box: Box) => number,
): LabelPosition {
  const selectPosition = <Option extends PenalizedOption & { readonly gap: number }>(
    points: readonly Point[],
    options: Options<Option>,
    getAttachment: (option: Option) => Attachment,
  ) => {
    const getLabelPosition = ({ point, angle }: Attachment, gap: number) => {
      const position = attachLeader(createAdjacentBox(point, angle, gap, size), point);
      const isAmbiguous =
        !position.leader &&
        "curve" in anchor &&
        placement.spatialIndex.hasOtherLineWithin(position.box, gap, owner);
      // Where every option is ambiguous, a short leader still identifies the arrow.
      const leader = isAmbiguous
        ? createLine(point, clampToBox(position.box, point))
        : position.leader;
      return { box: position.box, leader, isAmbiguous };
    };
    const selectedOption = placement.selector.selectOption(key, {
      inputs: [...points.flatMap(({ x, y }) => [x, y]), size.width, size.height],
      options,
      getCost(option, limit) {
        if (option.penalty >= limit) return option.penalty;
        const attachment = getAttachment(option);
        const { box, leader, isAmbiguous } = getLabelPosition(attachment, option.gap);
        const penalty = option.penalty + attachment.penalty + (getPenalty?.(box) ?? 0);
        const baseCost = penalty + placement.spatialIndex.getTextCost(box, [owner]);
        if (isAmbiguous) return baseCost + AMBIGUITY_COST;
        if (!leader) return baseCost;
        return (
          baseCost +
          placement.spatialIndex.getLineCost(shortenCurve(leader, 4, 0), [owner], limit - baseCost)
        );
      },
    });
    const { box, leader } = getLabelPosition(getAttachment(selectedOption), selectedOption.gap);
    return { box, leader };
  };

  const labelPosition =
    "curve" in anchor
      ? selectPosition(
          [anchor.curve.start, anchor.middle, anchor.curve.end],
          CURVE_OPTIONS,
          (option) => getArrowAttachment(anchor, option.t, option.side),
        )
      : selectPosition([anchor.position], RADIAL_OPTIONS, ({ angle }) => ({
          point: offsetByAngle(anchor.position, angle, anchor.radius),
          angle,
          penalty: anchor.stem && pointsToConcaveSide(anchor.stem, angle) ? 3 : 0,
        }));
  return registerLabel(placement, owner, labelPosition);
}

/** Places a manually positioned label at `offset` from the center of `anchor`. */
export function positionManualLabel(
  placement: PlacementState,
  owner: Id,
  anchor: Anchor,
  size: Size,
  offset: Point,
): LabelPosition {
  const box = createCenteredBox(
    addPoints("curve" in anchor ? anchor.middle : anchor.position, offset),
    size,
  );
  const anchorPoints = Array.from({ length: 24 }, (_, index) =>
    "curve" in anchor
      ? evaluateCurve(anchor.curve, (index + 0.5) / 24)
      : offsetByAngle(anchor.position, toRadians(15 * index), anchor.radius),
  );
  const measureGap = (point: Point) => getDistance(point, clampToBox(box, point));
  const nearest = anchorPoints.reduce((a, b) => (measureGap(b) < measureGap(a) ? b : a));
  return registerLabel(placement, owner, attachLeader(box, nearest));
}

/** Prefers the convex side of a curve, and the upper or right side of a straight line. */
function getArrowAttachment({ curve, bend }: Route, t: number, side: number): Attachment {
  const angle = getTangentAngle(curve, t) - (side * Math.PI) / 2;
  const [x, y] = [Math.cos(angle), Math.sin(angle)];
  const sideScore = x * bend.x + y * bend.y - 4 * y + x;
  return { point: evaluateCurve(curve, t), angle, penalty: sideScore < 0 ? 5 : 0 };
}

function pointsToConcaveSide(curve: Curve, angle: number): boolean {
  const bend = subtractPoints(evaluateCurve(curve, 0.5), interpolatePoints(curve.start, curve.end));
  return Math.cos(angle) * bend.x + Math.sin(angle) * bend.y < -0.5;
}

function attachLeader(box: Box, point: Point): LabelPosition {
  const nearestPoint = clampToBox(box, point);
  return {
    box,
    leader:
      getDistance(point, nearestPoint) > MIN_LEADER_DISTANCE
        ? createLine(point, nearestPoint)
        : undefined,
  };
}

function registerLabel(
  { spatialIndex }: PlacementState,
  owner: Id,
  labelPosition: LabelPosition,
): LabelPosition {
  spatialIndex.addText(`label ${owner}`, labelPosition.box);
  if (labelPosition.leader) spatialIndex.addLine(owner, labelPosition.leader);
  return labelPosition;
}
