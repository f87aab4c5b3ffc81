/** Maps a diagnostic's path in the document to elements of the drawing. */

import type { Diagnostic, Fix } from "@/api/types";
import { editFitting, editHorizon, setFeature, setTableEntry } from "@/document/algorithmSettings";
import { updateElement } from "@/document/drawing";
import { setParameterField } from "@/document/parameters";
import type { Action, Drawing, Id, Parameter } from "@/document/types";

/** Returns the ids of the most specific elements that the diagnostic refers to. */
export function findDiagnosticTargets(drawing: Drawing, diagnostic: Diagnostic): Id[] {
  const { path, states } = diagnostic;
  const [list, index] = path;
  const namedAction = findDiagnosticAction(drawing, diagnostic);
  if (namedAction) {
    // An unnamed action has no dot, so its arrows represent it.
    const outcomes = drawing.outcomes.filter((outcome) => outcome.action === namedAction.id);
    return namedAction.name ? [namedAction.id] : outcomes.map(({ id }) => id);
  }
  const outcome = list === "transitions" ? drawing.outcomes[Number(index)] : undefined;
  const state = list === "states" ? drawing.states[Number(index)] : undefined;
  const element = outcome ?? state;
  if (element) return [element.id];
  const names = new Set(states);
  return drawing.states.filter(({ name }) => names.has(name)).map(({ id }) => id);
}

export function findDiagnosticAction(
  drawing: Drawing,
  { states, action }: Diagnostic,
): Action | undefined {
  return action === undefined ? undefined : findAction(drawing, states[0], action);
}

export function applyFix(drawing: Drawing, { changes }: Fix): Drawing {
  return changes.reduce(applyChange, drawing);
}

function applyChange(drawing: Drawing, { path, value }: Fix["changes"][number]): Drawing {
  const [list, key, field] = path;
  if (list === "discount") return { ...drawing, discount: value };
  if (list === "parameters")
    return setParameterField(drawing, String(key), field as keyof Parameter, value);
  if (list === "policy") {
    const action = findAction(drawing, key, field);
    return action ? updateElement(drawing, "actions", action.id, { weight: value }) : drawing;
  }
  if (list === "fitting" || list === "horizon") return applySettingChange(drawing, { path, value });
  const state = drawing.states[Number(key)];
  if (list === "states" && state && (field === "reward" || field === "start")) {
    return updateElement(drawing, "states", state.id, { [field]: value });
  }
  const outcome = drawing.outcomes[Number(key)];
  if (list === "transitions" && outcome && (field === "probability" || field === "reward")) {
    return updateElement(drawing, "outcomes", outcome.id, { [field]: value });
  }
  return drawing;
}

/** Applies a change to a table of the algorithm settings, whose path names the state third. */
function applySettingChange(drawing: Drawing, { path, value }: Fix["changes"][number]): Drawing {
  const [, table, stateName, index] = path;
  const id = drawing.states.find(({ name }) => name === stateName)?.id;
  if (!id) return drawing;
  const { horizon, fitting } = drawing.algorithmSettings ?? {};
  switch (table) {
    case "vectors":
      return setFeature(drawing, id, Number(index), value);
    case "initial":
      return editFitting(drawing, { initial: setTableEntry(fitting?.initial, id, value) });
    case "final_rewards":
      return editHorizon(drawing, {
        final_rewards: setTableEntry(horizon?.final_rewards, id, value),
      });
    default:
      return drawing;
  }
}

function findAction(drawing: Drawing, state: unknown, action: unknown): Action | undefined {
  const sourceState = drawing.states.find(({ name }) => name === state);
  return drawing.actions.find((each) => each.state === sourceState?.id && each.name === action);
}
