import type { Id, Point } from "@/document/types";
import type { Size } from "../geometry/box";
import { type Curve, evaluateCurve, sliceCurve } from "../geometry/curve";
import { clipCurve, createConnector, getDotOutline, type Outline } from "../geometry/outline";
import { addPoints, interpolatePoints, subtractPoints } from "../geometry/point";
import type { ResolvedAction, ResolvedOutcome } from "../resolvedGraph";
import { OptionSelector, type PlacementCache } from "./optionSelector";
import { SpatialIndex } from "./spatialIndex";

/** The geometry of an outcome's arrow; see `SceneArrow`. */
export interface Route {
  readonly curve: Curve;
  readonly middle: Point;
  readonly bend: Point;
}

export interface PlacedDot {
  readonly position: Point;
  readonly stem: Curve;
}

/** The elements placed so far. Each is an obstacle for those placed later. */
export class PlacementState {
  readonly spatialIndex = new SpatialIndex();
  readonly selector: OptionSelector;
  /** The size of each label, keyed by action or outcome id. */
  readonly labelSizes: ReadonlyMap<Id, Size>;
  readonly dots = new Map<Id, PlacedDot>();
  readonly routes = new Map<Id, Route>();
  readonly startArrows = new Map<Id, Curve>();

  constructor(
    labelSizes: ReadonlyMap<Id, Size>,
    elementCount: number,
    cache: PlacementCache | undefined,
  ) {
    this.labelSizes = labelSizes;
    this.selector = new OptionSelector(this.spatialIndex, elementCount, cache);
  }

  /** In all methods of this class, `path` is unclipped and runs from center to center. */
  addDot({ action, source }: ResolvedAction, path: Curve): Outline {
    const dot = getDotOutline(path.end);
    const stem = clipCurve(path, source, dot);
    this.dots.set(action.id, { position: dot.position, stem });
    this.spatialIndex.addOutline("dot", action.id, dot);
    this.spatialIndex.addLine(`stem ${action.id}`, stem);
    return dot;
  }

  /** A manual `outcome.bend` overrides `path`. */
  addArrow(from: Outline, { outcome, target }: ResolvedOutcome, path: Curve): void {
    const center = interpolatePoints(from.position, target.position);
    const actualPath = outcome.bend
      ? createConnector(from.position, addPoints(center, outcome.bend), target.position)
      : path;
    const middle = evaluateCurve(actualPath, 0.5);
    const curve = clipCurve(actualPath, from, target);
    this.routes.set(outcome.id, { curve, middle, bend: subtractPoints(middle, center) });
    this.spatialIndex.addArrow(outcome.id, curve);
  }

  /** Adds one smooth curve between two states, with a named action's dot at parameter `t`. */
  addEdge(resolvedAction: ResolvedAction, branch: ResolvedOutcome, path: Curve, t: number): void {
    if (resolvedAction.action.name === "") this.addArrow(resolvedAction.source, branch, path);
    else
      this.addArrow(
        this.addDot(resolvedAction, sliceCurve(path, 0, t)),
        branch,
        sliceCurve(path, t, 1),
      );
  }
}
