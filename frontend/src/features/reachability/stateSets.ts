/** The states to reach and to avoid. No state is in both sets. */

import { includeSourceLabels } from "@/document/stateLabels";
import type { Drawing } from "@/document/types";
import { type EditorState, getDrawing } from "@/session/editor";
import type { Session } from "@/session/session";
import { type ReachabilityView, reachabilityViewState, updateProperty } from "./viewState";

export type StateRole = "targets" | "avoided";
export type StateSets = Readonly<Record<StateRole, string[]>>;

/** Returns the view's sets in the order of the drawing, without states that it no longer has. */
export function resolveStateSets(
  drawing: Drawing,
  view: Pick<ReachabilityView, StateRole>,
): StateSets {
  const { states, algorithmSettings } = includeSourceLabels(drawing);
  const [firstLabel] = Object.values(algorithmSettings?.labels ?? {});
  const [labelledIds, targets, avoided] = [firstLabel, view.targets, view.avoided].map(
    (keys) => new Set(keys),
  );
  const sets: StateSets = { targets: [], avoided: [] };
  for (const { id, name, terminal } of states) {
    const isDefaultTarget = !view.targets && (firstLabel ? labelledIds?.has(id) : terminal);
    if (targets?.has(name)) sets.targets.push(name);
    else if (avoided?.has(name)) sets.avoided.push(name);
    else if (isDefaultTarget) sets.targets.push(name);
  }
  return sets;
}

/** Gives exactly the states `names` the `role`, and removes them from the other set. */
export function setStateRole(session: Session, role: StateRole, names: readonly string[]): void {
  const sets = resolveStateSets(getDrawing(session), reachabilityViewState.get(session));
  const assignedNames = new Set(names);
  const otherRole = role === "targets" ? "avoided" : "targets";
  const otherNames = sets[otherRole].filter((name) => !assignedNames.has(name));
  updateProperty(session, { [role]: [...assignedNames], [otherRole]: otherNames });
}

export function getSelectedNames({ drawing, selection }: EditorState): string[] {
  return drawing.states.filter(({ id }) => selection.has(id)).map(({ name }) => name);
}
