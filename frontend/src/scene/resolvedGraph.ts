import type { Action, Drawing, Id, Outcome, State } from "@/document/types";
import { getStateOutline, type Outline } from "./geometry/outline";

/** A state with its position and outline. */
export interface StateNode extends Outline {
  readonly state: State;
}

export interface ResolvedOutcome {
  readonly outcome: Outcome;
  readonly target: StateNode;
}

/** An action with its source and target nodes. */
export interface ResolvedAction {
  readonly action: Action;
  readonly source: StateNode;
  readonly branches: readonly ResolvedOutcome[];
}

/**
 * Resolves the ids in `drawing` to objects, omitting states without a position and their
 * transitions.
 */
export function resolveGraph(drawing: Drawing): { nodes: StateNode[]; actions: ResolvedAction[] } {
  const nodes = new Map<Id, StateNode>();
  for (const state of drawing.states) {
    if (!state.position) continue;
    const {
      position,
      radius,
      cornerRadius: corner,
    } = getStateOutline(state.position, state.terminal);
    nodes.set(state.id, { position, radius, cornerRadius: corner, state });
  }
  const actions = new Map<Id, ResolvedAction & { branches: ResolvedOutcome[] }>();
  for (const action of drawing.actions) {
    const source = nodes.get(action.state);
    if (source) actions.set(action.id, { action, source, branches: [] });
  }
  for (const outcome of drawing.outcomes) {
    const target = nodes.get(outcome.to);
    if (target) actions.get(outcome.action)?.branches.push({ outcome, target });
  }
  return {
    nodes: [...nodes.values()],
    actions: [...actions.values()].filter((resolvedAction) => resolvedAction.branches.length > 0),
  };
}
