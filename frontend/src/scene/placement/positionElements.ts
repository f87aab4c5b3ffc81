/**
 * Greedy placement of all elements without a manual position. Each takes its minimum-cost option
 * given those placed before it. The most constrained elements are placed first, and labels last.
 */

import type { Id, Point } from "@/document/types";
import { type Box, getBoundingBox, type Size } from "../geometry/box";
import { type Curve, createLine } from "../geometry/curve";
import { DOT_RADIUS, getDotOutline, STATE_RADIUS } from "../geometry/outline";
import type { ResolvedAction, StateNode } from "../resolvedGraph";
import { routeBranches } from "./branches";
import { selectDotPosition } from "./dots";
import { type Edge, routeEdges } from "./edges";
import { type Anchor, type LabelPosition, positionLabel, positionManualLabel } from "./labels";
import { routeLoop } from "./loops";
import type { PlacementCache } from "./optionSelector";
import { type PlacedDot, PlacementState, type Route } from "./placementState";
import { routeStartArrow } from "./startArrows";

/** All elements that occupy space. `labels` and `messages` are keyed by element id. */
export interface PlacementInput {
  readonly nodes: readonly StateNode[];
  readonly actions: readonly ResolvedAction[];
  readonly notes: readonly { readonly id: Id; readonly box: Box }[];
  readonly labels: ReadonlyMap<Id, Size>;
  readonly messages: ReadonlyMap<Id, Size>;
}

export interface Placement {
  readonly dots: ReadonlyMap<Id, PlacedDot>;
  readonly routes: ReadonlyMap<Id, Route>;
  readonly startArrows: ReadonlyMap<Id, Curve>;
  readonly labels: ReadonlyMap<Id, LabelPosition>;
  readonly messages: ReadonlyMap<Id, LabelPosition>;
  readonly cache: PlacementCache;
}

export function positionElements(
  input: PlacementInput,
  cache: PlacementCache | undefined,
): Placement {
  const outcomeCount = input.actions.reduce(
    (count, resolvedAction) => count + resolvedAction.branches.length,
    0,
  );
  const elementCount = input.nodes.length + input.notes.length + outcomeCount;
  const placement = new PlacementState(input.labels, elementCount, cache);
  for (const node of input.nodes) placement.spatialIndex.addOutline("state", node.state.id, node);
  for (const note of input.notes) placement.spatialIndex.addText(note.id, note.box);
  routeLines(placement, input);
  const labels = positionLabels(placement, input);
  const messages = positionMessages(placement, input);
  const { dots, routes, startArrows, selector } = placement;
  return { dots, routes, startArrows, labels, messages, cache: selector.cache };
}

function routeLines(placement: PlacementState, { nodes, actions }: PlacementInput): void {
  const branchingActions = actions.filter(isBranching);
  const edges = actions
    .filter((resolvedAction) => !isBranching(resolvedAction))
    .flatMap((resolvedAction) =>
      resolvedAction.branches.map((branch) => ({ resolvedAction, branch })),
    );
  const isLoop = ({ resolvedAction, branch }: Edge) => branch.target === resolvedAction.source;

  for (const { action } of actions) {
    if (action.name && action.position)
      placement.spatialIndex.addOutline("dot", action.id, getDotOutline(action.position));
  }
  const routeBranchingAction = (resolvedAction: ResolvedAction, position: Point) =>
    routeBranches(
      placement,
      resolvedAction,
      placement.addDot(resolvedAction, createLine(resolvedAction.source.position, position)),
    );

  routeEdges(
    placement,
    edges.filter((edge) => !isLoop(edge)),
  );
  for (const resolvedAction of branchingActions)
    if (resolvedAction.action.position)
      routeBranchingAction(resolvedAction, resolvedAction.action.position);
  for (const resolvedAction of branchingActions)
    if (!resolvedAction.action.position)
      routeBranchingAction(resolvedAction, selectDotPosition(placement, resolvedAction));
  for (const node of nodes) if (node.state.start) routeStartArrow(placement, node);
  for (const loop of edges.filter(isLoop)) routeLoop(placement, loop);
}

/** Returns whether an action is drawn as a stem with branches, rather than as a single curve. */
function isBranching({ action, source, branches }: ResolvedAction): boolean {
  if (action.name === "") return false;
  return branches.length > 1 || (action.position !== undefined && branches[0]?.target !== source);
}

function getAnchor(placement: PlacementState, id: Id): Anchor | undefined {
  const dot = placement.dots.get(id);
  return dot ? { ...dot, radius: DOT_RADIUS } : placement.routes.get(id);
}

function positionLabels(
  placement: PlacementState,
  { actions, labels }: PlacementInput,
): Map<Id, LabelPosition> {
  const owners = [
    ...actions.map(({ action }) => action),
    ...actions.flatMap(({ branches }) => branches.map(({ outcome }) => outcome)),
  ].sort((a, b) => Number(!a.labelOffset) - Number(!b.labelOffset));

  const labelPositions = new Map<Id, LabelPosition>();
  for (const { id, labelOffset } of owners) {
    const [size, anchor] = [labels.get(id), getAnchor(placement, id)];
    if (!size || !anchor) continue;
    const labelPosition = labelOffset
      ? positionManualLabel(placement, id, anchor, size, labelOffset)
      : positionLabel(placement, `label ${id}`, id, anchor, size);
    labelPositions.set(id, labelPosition);
  }
  return labelPositions;
}

/** Messages change during editing, so they are placed last and displace no other element. */
function positionMessages(
  placement: PlacementState,
  { nodes, actions, messages }: PlacementInput,
): Map<Id, LabelPosition> {
  const labelPositions = new Map<Id, LabelPosition>();
  // Messages are wide, and one that extends past the outermost states may be off the screen.
  const { x, width } = getBoundingBox(nodes.map((node) => node.position));
  const measureOverhang = (box: Box) => Math.max(0, x - box.x, box.x + box.width - (x + width));
  for (const [id, size] of messages) {
    // An unnamed action has no dot, so its message is anchored to its source state.
    const node =
      nodes.find(({ state }) => state.id === id) ??
      actions.find(({ action }) => action.id === id)?.source;
    const anchor =
      getAnchor(placement, id) ?? (node && { position: node.position, radius: STATE_RADIUS });
    if (!anchor) continue;
    labelPositions.set(
      id,
      positionLabel(placement, `message ${id}`, id, anchor, size, measureOverhang),
    );
  }
  return labelPositions;
}
