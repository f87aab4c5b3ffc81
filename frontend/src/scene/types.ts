/**
 * A drawing with all positions and text computed, in canvas coordinates (y increases downwards).
 */

import type { Id, Point } from "@/document/types";
import type { Box } from "./geometry/box";
import type { Curve } from "./geometry/curve";
import type { PlacementCache } from "./placement/optionSelector";
import type { Line } from "./text/types";

/** "problem": has a validation error. "best": an optimal action. "worse": a suboptimal action. */
export type ElementStatus = "plain" | "problem" | "best" | "worse";

export interface SceneState {
  readonly id: Id;
  readonly description: string;
  readonly position: Point;
  readonly terminal: boolean;
  readonly undeclared: boolean;
  readonly highlighted: boolean;
  /** The arrow that marks a start state. */
  readonly startArrow: Curve | undefined;
  /** The name, the value and the state's reward, relative to `position`. */
  readonly lines: readonly Line[];
  /** The value on a scale from −1 to 1, for the fill. */
  readonly tint: number;
  readonly status: ElementStatus;
}

/** A named action. */
export interface SceneDot {
  readonly id: Id;
  readonly state: Id;
  readonly description: string;
  readonly position: Point;
  /** From the state's rim to the dot. */
  readonly stem: Curve;
  readonly status: ElementStatus;
}

/** An outcome. */
export interface SceneArrow {
  readonly id: Id;
  readonly state: Id;
  readonly action: Id;
  readonly to: Id;
  readonly description: string;
  /** From the dot's or the state's rim (`start`) to the arrowhead's tip (`end`). */
  readonly curve: Curve;
  readonly middle: Point;
  /** The `Outcome.bend` value that reproduces `middle`. */
  readonly bend: Point;
  readonly width: number;
  readonly status: ElementStatus;
}

/** The label of a dot or an arrow, which has the same `id`. */
export interface SceneLabel {
  readonly id: Id;
  readonly state: Id;
  readonly action: Id;
  readonly box: Box;
  /** Relative to the box's center. */
  readonly lines: readonly Line[];
  /** The `labelOffset` value that reproduces the label's position. */
  readonly offset: Point;
  /** The leader line from a distant label to its dot or arrow. */
  readonly leader: Curve | undefined;
  readonly status: ElementStatus;
}

/** A note, or the message of a problem with the element `id`. */
export interface SceneText {
  readonly id: Id;
  readonly description: string;
  readonly box: Box;
  /** Relative to the box's center. */
  readonly lines: readonly Line[];
  readonly leader?: Curve | undefined;
}

export interface Scene {
  readonly states: readonly SceneState[];
  readonly dots: readonly SceneDot[];
  readonly arrows: readonly SceneArrow[];
  readonly labels: readonly SceneLabel[];
  /** Each is centered on its `Note.position`. */
  readonly notes: readonly SceneText[];
  readonly problems: readonly SceneText[];
  readonly bounds: Box;
  readonly stale: boolean;
  /** The placement selections, for incremental computation of the next scene. */
  readonly placementCache: PlacementCache;
}
