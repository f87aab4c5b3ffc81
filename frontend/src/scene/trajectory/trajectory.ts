/** An agent's trajectory, as an overlay draws it. States and actions are identified by name. */

import type { Point } from "@/document/types";

export interface SampledTransition {
  readonly state: string;
  readonly action: string;
  readonly to: string;
  /** The index in the document's transitions, which distinguishes parallel arrows. */
  readonly transition?: number | null;
}

/** The states that a learner's greedy policy visits from the start. */
export interface Route {
  readonly label: string;
  readonly color: string;
  readonly states: readonly string[];
}

export interface Trajectory {
  /** The step counter. The token is animated only when it increases. */
  readonly time: number;
  /** The token's state while `transitions` is empty. */
  readonly start?: string;
  /** The transitions so far. The token is at the target of the last one. */
  readonly transitions: readonly SampledTransition[];
  /**
   * The last transition is replayed from the learned model in planning, not taken in the episode.
   */
  readonly isPlanned?: boolean;
  /** Eligibility traces, by state. */
  readonly traces?: Readonly<Record<string, number>>;
  /** Drawn only on a grid. On a graph, the highlighted actions already show the route. */
  readonly routes?: readonly Route[];
}

/** One transition as SVG path data. */
interface TransitionPaths {
  /** The path that is drawn as the trail. */
  readonly trailPath: string;
  /** The path along which the token is animated. */
  readonly tokenPath: string;
}

/** The geometry that drawing a trajectory needs from a graph or a grid. */
export interface TrajectoryGeometry {
  readonly kind: "graph" | "grid";
  readonly getCenter: (state: string) => Point | undefined;
  readonly getTokenPosition: (state: string) => Point | undefined;
  /** Returns undefined if the drawing has no such transition. */
  readonly buildPaths: (
    transition: SampledTransition,
    previous?: SampledTransition,
  ) => TransitionPaths | undefined;
}

/** The names of the states that a reachability question reaches and avoids. */
export type StateMarks = Readonly<Record<"targets" | "avoided", readonly string[]>>;
