/** Inline label editing: the fields of an element's label, and the edit that changing them makes. */

import { findById, getById, getOutcomes, updateElement } from "./drawing";
import {
  type Label,
  type LabelContext,
  type LabelField,
  type Reading,
  readNameField,
  readProbabilityField,
} from "./label";
import { normalizeWidth } from "./labelTerms";
import { getParameterNames } from "./parameters";
import { removeElements } from "./remove";
import { editState, validateStateName } from "./states";
import {
  clearCertainProbabilities,
  getCommonReward,
  getInheritedReward,
  reassignOutcome,
  setActionReward,
  validateActionName,
} from "./transitions";
import type { Drawing, Id } from "./types";

/**
 * The element being edited. The "new-" kinds are newly drawn outcomes, which stay in their action
 * unless the label names another. A probability without a name moves a new connection that has
 * joined no action to the unnamed action.
 */
export interface InlineEdit {
  readonly kind:
    | "note"
    | "state"
    | "action"
    | "outcome"
    | "new-connection"
    | "new-action"
    | "new-outcome";
  readonly id: Id;
}

export type InlineEditResult = { readonly drawing: Drawing } | { readonly error: string };

const EMPTY_LABEL: Label = { name: "", probability: "", reward: "" };

export function createInlineEdit(drawing: Drawing, id: Id): InlineEdit {
  if (findById(drawing.states, id)) return { kind: "state", id };
  if (findById(drawing.actions, id)) return { kind: "action", id };
  return { kind: findById(drawing.notes, id) ? "note" : "outcome", id };
}

/** Returns the editable fields. An action with several outcomes has no single probability. */
export function getLabelFields(drawing: Drawing, { kind, id }: InlineEdit): LabelField[] {
  const hasProbability = kind !== "state" && getOutcomes(drawing, id).length <= 1;
  return hasProbability ? ["name", "probability", "reward"] : ["name", "reward"];
}

/** Returns the field that has the focus when the editor opens. */
export function getPrimaryField({ kind }: InlineEdit): LabelField {
  return kind === "outcome" || kind === "new-outcome" ? "probability" : "name";
}

/** Returns the element's label in `drawing`. */
export function getLabel(drawing: Drawing, { kind, id }: InlineEdit): Label {
  if (kind === "state") {
    const { name, reward } = getById(drawing.states, id);
    return { name, probability: "", reward };
  }
  if (kind === "action") {
    const [first, second] = getOutcomes(drawing, id);
    return {
      name: getById(drawing.actions, id).name,
      probability: first && !second ? first.probability : "",
      reward: getCommonReward(drawing, id) ?? "",
    };
  }
  const { action, probability, reward } = getById(drawing.outcomes, id);
  return { name: getById(drawing.actions, action).name, probability, reward };
}

/** Returns the initial text of the fields. Those of a new outcome are empty, for the defaults. */
export function getInitialLabel(drawing: Drawing, target: InlineEdit): Label {
  return target.kind.startsWith("new-") ? EMPTY_LABEL : getLabel(drawing, target);
}

/** Returns the readings of `typedText` in `field`. If there are several, the user must choose. */
export function readField(
  drawing: Drawing,
  target: InlineEdit,
  field: LabelField,
  typedText: string,
): Reading[] {
  const initialText = getInitialLabel(drawing, target)[field];
  if (typedText === initialText) return [{ [field]: initialText }];
  const text = typedText.trim();
  if (field === "reward") return [{ reward: normalizeWidth(text) }];
  if (text === "") return [target.kind === "state" ? {} : { [field]: "" }];
  const context = createLabelContext(drawing, target, field);
  const readText = field === "name" ? readNameField : readProbabilityField;
  const readings = readText(text, context);
  const isWholeIn = (candidates: Reading[], whole: string) =>
    candidates.some((reading) => reading[field] === whole);
  // The shorthand would split a name such as `bet 0.5`, which may be in use or under edit.
  const isInitialSplit =
    initialText !== "" && !isWholeIn(readText(initialText, context), initialText);
  const isInUse = field === "name" && context.knownNames.includes(text);
  const mayBeWhole = (isInitialSplit || isInUse) && !isWholeIn(readings, text);
  return mayBeWhole ? [...readings, { [field]: text }] : readings;
}

function createLabelContext(drawing: Drawing, target: InlineEdit, field: LabelField): LabelContext {
  const { kind } = target;
  const setsName = field === "name" || field === getPrimaryField(target);
  return {
    target: kind === "state" ? "state" : kind === "new-connection" ? "connection" : "action",
    fields: getLabelFields(drawing, target).filter((other) => setsName || other !== "name"),
    knownNames: (kind === "state" ? drawing.states : drawing.actions).map(({ name }) => name),
    parameterNames: getParameterNames(drawing),
  };
}

/** Sets the text of note `id`, or removes the note if `text` is blank. */
export function applyNoteText(drawing: Drawing, id: Id, text: string): Drawing {
  if (text.trim() === "") return removeElements(drawing, new Set([id]));
  return updateElement(drawing, "notes", id, { text: text.trimEnd() });
}

/** Applies those fields of `label` that differ from the initial label, and changes no other. */
export function applyLabel(drawing: Drawing, target: InlineEdit, label: Label): InlineEditResult {
  const { kind, id } = target;
  const initialLabel = getInitialLabel(drawing, target);
  const changes: Reading = Object.fromEntries(
    getLabelFields(drawing, target)
      .filter((field) => label[field] !== initialLabel[field])
      .map((field) => [field, label[field]]),
  );
  if (kind === "state") return applyStateLabel(drawing, id, changes);
  if (kind === "action") return applyActionLabel(drawing, id, changes);
  if (kind === "outcome") return { drawing: applyOutcomeLabel(drawing, id, changes) };
  return { drawing: applyNewOutcomeLabel(drawing, target, changes) };
}

function applyStateLabel(drawing: Drawing, id: Id, changes: Reading): InlineEditResult {
  const error = changes.name !== undefined && validateStateName(drawing, id, changes.name);
  return error ? { error } : { drawing: editState(drawing, id, changes) };
}

function applyActionLabel(drawing: Drawing, id: Id, changes: Reading): InlineEditResult {
  const { name = getById(drawing.actions, id).name, probability, reward } = changes;
  const error = validateActionName(drawing, id, name);
  if (error) return { error };
  let edited = updateElement(drawing, "actions", id, { name });
  const [outcome] = getOutcomes(drawing, id);
  if (outcome && probability !== undefined)
    edited = updateElement(edited, "outcomes", outcome.id, { probability });
  return { drawing: reward === undefined ? edited : setActionReward(edited, id, reward) };
}

function applyOutcomeLabel(drawing: Drawing, id: Id, { name, ...numbers }: Reading): Drawing {
  const oldAction = getById(drawing.outcomes, id).action;
  const { state } = getById(drawing.actions, oldAction);
  const reassigned = name === undefined ? drawing : reassignOutcome(drawing, id, state, name);
  const edited = updateElement(reassigned, "outcomes", id, numbers);
  const isMoved = getById(edited.outcomes, id).action !== oldAction;
  return isMoved ? clearCertainProbabilities(edited, id) : edited;
}

function applyNewOutcomeLabel(drawing: Drawing, { kind, id }: InlineEdit, changes: Reading) {
  const hasJoinedAction = getOutcomes(drawing, getById(drawing.outcomes, id).action).length > 1;
  const isUnnamed =
    kind === "new-connection" && !hasJoinedAction && changes.probability !== undefined;
  const edited = applyOutcomeLabel(drawing, id, { ...(isUnnamed && { name: "" }), ...changes });
  const { action } = getById(edited.outcomes, id);
  const reward = changes.reward ?? getInheritedReward(edited, action, id);
  return clearCertainProbabilities(updateElement(edited, "outcomes", id, { reward }), id);
}
