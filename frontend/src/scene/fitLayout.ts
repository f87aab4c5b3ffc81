/**
 * Fits a graph to a screen without shrinking its text, by scaling the positions of its states on
 * each axis until the figure has the screen's aspect ratio.
 */

import { findById, getOutcomes } from "@/document/drawing";
import type { Drawing, Point } from "@/document/types";
import { clamp } from "@/shared/clamp";
import { EMPTY_ANNOTATIONS, type Layers } from "./annotations";
import { buildScene } from "./build";
import { getBoundingBox, type Size } from "./geometry/box";
import type { Scene } from "./types";

/** The scale factor of each axis. */
type Stretch = Point;

export interface FittedLayout {
  readonly drawing: Drawing;
  /** Without values, so that it is the same at every step. */
  readonly scene: Scene;
  /** Pixels per scene unit. */
  readonly scale: number;
}

/** The distance between centers that fits two states and a labelled arrow, on each axis. */
const MIN_STATE_DISTANCE = { x: 190, y: 150 };
/** Without action names, an arrow's label is only a number. */
const MIN_CHAIN_STATE_DISTANCE = { x: 150, y: 150 };
const STRETCH_RANGE = { min: 0.4, max: 1.8 };
/** A graph with spare space is enlarged by up to this factor. */
const MAX_ENLARGEMENT = 1.3;
const MAX_ATTEMPTS = 5;
const MIN_SCALE_RATIO = 0.9;
const UNSTRETCHED: Stretch = { x: 1, y: 1 };
/** With more arrows, the text is small anyway and each attempt is slow. */
const MAX_ARROWS = 80;

/** At `targetScale` the text has its default size, which `fontScale` multiplies. */
export function fitLayout(
  drawing: Drawing,
  layers: Layers,
  availableSize: Size,
  targetScale: number,
  fontScale: number,
): FittedLayout {
  const measureLayout = (candidate: Drawing): FittedLayout => {
    const scene = buildScene(candidate, EMPTY_ANNOTATIONS, layers);
    const { width, height } = scene.bounds;
    return {
      drawing: candidate,
      scene,
      scale: Math.min(availableSize.width / width, availableSize.height / height),
    };
  };
  const original = measureLayout(drawing);
  if (drawing.outcomes.length > MAX_ARROWS) return original;

  const requiredScale =
    fontScale * clamp(original.scale, targetScale, MAX_ENLARGEMENT * targetScale);
  const positions = drawing.states.flatMap(({ position }) => position ?? []);
  const isChain = drawing.actions.every(({ name }) => name === "");
  const minDistance = isChain ? MIN_CHAIN_STATE_DISTANCE : MIN_STATE_DISTANCE;
  let best = original;
  // Unpinned action dots avoid the lines, but may move outside `availableSize` to do so.
  for (const start of [drawing, pinActionDots(original)]) {
    const span = getBoundingBox(
      [...start.states, ...start.actions].flatMap(({ position }) => position ?? []),
    );
    let stretch = UNSTRETCHED;
    let latest = original;
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      // Labels and loops move with each attempt, so each attempt leaves a larger margin.
      const attemptScale = requiredScale * (1 + 0.015 * attempt);
      const computeStretch = (axis: keyof Point, side: keyof Size) => {
        const slack = availableSize[side] / attemptScale - latest.scene.bounds[side];
        const exact = span[side] === 0 ? 1 : stretch[axis] + slack / span[side];
        return clamp(exact, STRETCH_RANGE.min, STRETCH_RANGE.max);
      };
      stretch = limitCompression(positions, minDistance, {
        x: computeStretch("x", "width"),
        y: computeStretch("y", "height"),
      });
      latest = measureLayout(stretchDrawing(start, stretch));
      if (latest.scale >= requiredScale) return { ...latest, scale: requiredScale };
      if (latest.scale > best.scale) best = latest;
    }
    // q-values use the smallest font, which must not shrink further.
    if (!layers.q && best.scale >= MIN_SCALE_RATIO * requiredScale) break;
  }
  return { ...best, scale: Math.min(requiredScale, best.scale) };
}

/** Fixes the dots of actions with several outcomes at their positions in `scene`. */
function pinActionDots({ drawing, scene }: FittedLayout): Drawing {
  const actions = drawing.actions.map((action) =>
    getOutcomes(drawing, action.id).length > 1
      ? { ...action, position: findById(scene.dots, action.id)?.position }
      : action,
  );
  return { ...drawing, actions };
}

/** Relaxes `stretch` until no two states are closer than `minDistance`, unless drawn so. */
function limitCompression(
  positions: readonly Point[],
  minDistance: Point,
  stretch: Stretch,
): Stretch {
  const getRelativeDistance = (a: Point, b: Point, factors: Stretch) =>
    Math.hypot(
      ((a.x - b.x) * factors.x) / minDistance.x,
      ((a.y - b.y) * factors.y) / minDistance.y,
    );
  const isTooDense = positions.some((a) =>
    positions.some(
      (b) =>
        getRelativeDistance(a, b, stretch) < Math.min(1, getRelativeDistance(a, b, UNSTRETCHED)),
    ),
  );
  if (!isTooDense) return stretch;
  const relaxFactor = (factor: number) => (factor < 1 ? Math.min(1, factor + 0.02) : factor);
  return limitCompression(positions, minDistance, {
    x: relaxFactor(stretch.x),
    y: relaxFactor(stretch.y),
  });
}

function stretchDrawing(drawing: Drawing, factors: Stretch): Drawing {
  const scalePoint = ({ x, y }: Point) => ({ x: x * factors.x, y: y * factors.y });
  return {
    ...drawing,
    states: drawing.states.map((state) => ({
      ...state,
      position: state.position && scalePoint(state.position),
    })),
    actions: drawing.actions.map((action) => ({
      ...action,
      position: action.position && scalePoint(action.position),
    })),
    outcomes: drawing.outcomes.map((outcome) => ({
      ...outcome,
      bend: outcome.bend && scalePoint(outcome.bend),
    })),
    notes: drawing.notes.map((note) => ({ ...note, position: scalePoint(note.position) })),
  };
}
