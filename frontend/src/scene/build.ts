import type { Drawing, Id, Note, Point } from "@/document/types";
import { clamp } from "@/shared/clamp";
import type { ElementAnnotations, Layers } from "./annotations";
import { describeAction, describeOutcome, describeState } from "./descriptions";
import {
  type Box,
  createCenteredBox,
  expandBox,
  getBoundingBox,
  getCenter,
  getCircleBox,
} from "./geometry/box";
import { evaluateCurve } from "./geometry/curve";
import { DOT_RADIUS, STATE_RADIUS } from "./geometry/outline";
import { subtractPoints } from "./geometry/point";
import {
  buildActionLabel,
  buildNoteText,
  buildOutcomeLabel,
  buildProblemText,
  buildStateLines,
} from "./labelText";
import { type Placement, positionElements } from "./placement/positionElements";
import { type ResolvedAction, resolveGraph, type StateNode } from "./resolvedGraph";
import { reuseUnchanged } from "./reuse";
import type { TextBlock } from "./text/wrap";
import { createTintScale } from "./tint";
import type { ElementStatus, Scene, SceneArrow, SceneDot, SceneState, SceneText } from "./types";

/**
 * Computes all positions and text of the figure.
 *
 * With a `previous` scene, near-optimal positions are retained to prevent flicker during a drag,
 * and unchanged elements keep their object identity.
 */
export function buildScene(
  drawing: Drawing,
  annotations: ElementAnnotations,
  layers: Layers,
  previous?: Scene,
): Scene {
  const { nodes, actions } = resolveGraph(drawing);
  const notes = drawing.notes.map(buildNote);
  const labels = buildLabelTexts(actions, annotations, layers);
  const messages = buildMessageTexts(annotations);
  const contents = { nodes, actions, labels, messages, notes };
  const placement = positionElements(contents, previous?.placementCache);

  const dots = actions.flatMap((resolvedAction) =>
    buildDots(resolvedAction, placement, annotations),
  );
  const arrows = actions.flatMap((resolvedAction) =>
    buildArrows(resolvedAction, placement, annotations),
  );
  const elements = {
    states: buildStates(nodes, placement, annotations, layers),
    dots,
    arrows,
    labels: [
      ...dots.flatMap((dot) => buildLabels(dot, dot.id, dot.position, labels, placement)),
      ...arrows.flatMap((arrow) =>
        buildLabels(arrow, arrow.action, arrow.middle, labels, placement),
      ),
    ],
    notes,
    problems: [...placement.messages].map(([id, labelPosition]) => ({
      id,
      ...labelPosition,
      description: annotations.problems.get(id) ?? "",
      lines: messages.get(id)?.lines ?? [],
    })),
  };
  return {
    states: reuseUnchanged(previous?.states, elements.states),
    dots: reuseUnchanged(previous?.dots, elements.dots),
    arrows: reuseUnchanged(previous?.arrows, elements.arrows),
    labels: reuseUnchanged(previous?.labels, elements.labels),
    notes: reuseUnchanged(previous?.notes, elements.notes),
    problems: reuseUnchanged(previous?.problems, elements.problems),
    bounds: computeBounds(elements),
    stale: annotations.stale,
    placementCache: placement.cache,
  };
}

function buildLabelTexts(
  actions: readonly ResolvedAction[],
  annotations: ElementAnnotations,
  layers: Layers,
): Map<Id, TextBlock> {
  const labels = new Map<Id, TextBlock>();
  for (const resolvedAction of actions) {
    if (resolvedAction.action.name !== "")
      labels.set(resolvedAction.action.id, buildActionLabel(resolvedAction, annotations, layers));
    for (const { outcome } of resolvedAction.branches) {
      const label = buildOutcomeLabel(resolvedAction, outcome, annotations, layers);
      if (label) labels.set(outcome.id, label);
    }
  }
  return labels;
}

/** A message shared by several elements is displayed only at the first. */
function buildMessageTexts({ problems }: ElementAnnotations): Map<Id, TextBlock> {
  const firstIdByMessage = new Map([...problems].reverse().map(([id, message]) => [message, id]));
  return new Map([...firstIdByMessage].map(([message, id]) => [id, buildProblemText(message)]));
}

function buildStates(
  nodes: readonly StateNode[],
  placement: Placement,
  annotations: ElementAnnotations,
  layers: Layers,
): SceneState[] {
  const getTint = createTintScale(annotations);
  return nodes.map(({ state, position }) => {
    const value = layers.values ? annotations.values.get(state.id) : undefined;
    return {
      id: state.id,
      description: describeState(state, value, annotations),
      position,
      terminal: state.terminal,
      undeclared: state.undeclared ?? false,
      startArrow: placement.startArrows.get(state.id),
      lines: buildStateLines(state, value, layers, annotations.formulas),
      tint: getTint(value),
      status: annotations.problems.has(state.id) ? "problem" : "plain",
      highlighted: annotations.highlightedState === state.id,
    };
  });
}

function getActionStatus(
  { action }: ResolvedAction,
  annotations: ElementAnnotations,
): ElementStatus {
  if (annotations.problems.has(action.id)) return "problem";
  if (annotations.best.size === 0 || annotations.stale) return "plain";
  if (annotations.hiddenActions?.has(action.id)) return "plain";
  if (!annotations.best.has(action.id)) return "worse";
  return action.name === "" ? "plain" : "best";
}

function buildDots(
  resolvedAction: ResolvedAction,
  placement: Placement,
  annotations: ElementAnnotations,
): SceneDot[] {
  const { id, state } = resolvedAction.action;
  const dot = placement.dots.get(id);
  if (!dot) return [];
  const description = describeAction(resolvedAction, annotations);
  return [{ id, state, description, ...dot, status: getActionStatus(resolvedAction, annotations) }];
}

function buildArrows(
  resolvedAction: ResolvedAction,
  placement: Placement,
  annotations: ElementAnnotations,
): SceneArrow[] {
  return resolvedAction.branches.flatMap((branch) => {
    const { id, action, to } = branch.outcome;
    const route = placement.routes.get(id);
    if (!route) return [];
    const probability =
      annotations.probabilities.get(id)?.value ?? 1 / resolvedAction.branches.length;
    return {
      id,
      state: resolvedAction.action.state,
      action,
      to,
      description: describeOutcome(resolvedAction, branch, annotations),
      ...route,
      width: 1 + 2 * clamp(probability, 0, 1),
      status: annotations.problems.has(id)
        ? "problem"
        : getActionStatus(resolvedAction, annotations),
    };
  });
}

function buildLabels(
  owner: SceneDot | SceneArrow,
  action: Id,
  anchor: Point,
  texts: ReadonlyMap<Id, TextBlock>,
  placement: Placement,
): Scene["labels"] {
  const { id, state, status } = owner;
  const labelPosition = placement.labels.get(id);
  const lines = texts.get(id)?.lines;
  if (!labelPosition || !lines) return [];
  const offset = subtractPoints(getCenter(labelPosition.box), anchor);
  return [{ id, state, action, ...labelPosition, lines, offset, status }];
}

function buildNote({ id, text, position }: Note): SceneText {
  const block = buildNoteText(text);
  return {
    id,
    description: `Note ${text}`,
    box: expandBox(createCenteredBox(position, block), 6),
    lines: block.lines,
  };
}

function computeBounds(scene: Omit<Scene, "bounds" | "stale" | "placementCache">): Box {
  return getBoundingBox([
    ...scene.states.flatMap(({ position, startArrow }) => [
      getCircleBox(position, STATE_RADIUS),
      startArrow?.start ?? position,
    ]),
    ...scene.dots.map(({ position }) => getCircleBox(position, DOT_RADIUS)),
    ...scene.arrows.flatMap(({ curve }) =>
      [0.2, 0.35, 0.5, 0.65, 0.8].map((t) => evaluateCurve(curve, t)),
    ),
    ...[...scene.labels, ...scene.notes, ...scene.problems].map(({ box }) => box),
  ]);
}
