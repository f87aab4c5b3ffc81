/** The texts of the label editor that explain its fields: placeholders, captions and readings. */

import { getById, getOutcomes } from "@/document/drawing";
import { applyLabel, getLabel, type InlineEdit } from "@/document/inlineEdit";
import type { Label, Reading } from "@/document/label";
import { getCommonReward, sumProbabilities } from "@/document/transitions";
import type { Drawing } from "@/document/types";
import { capitalize } from "@/shared/capitalize";

export interface LabelHints {
  /** The value that each field has if it is left empty. */
  readonly placeholders: Label;
  readonly caption: string;
}

/** Describes the result of applying `label` to `target`. */
export function getLabelHints(drawing: Drawing, target: InlineEdit, label: Label): LabelHints {
  const result = applyLabel(drawing, target, label);
  const edited = "error" in result ? drawing : result.drawing;
  const { name, probability, reward } = getLabel(edited, target);
  const placeholders = { name: name || "none", probability: "1", reward: reward || "0" };
  if (target.kind === "state") return { placeholders, caption: "" };
  if (target.kind === "action") {
    const hasCommonReward = getCommonReward(edited, target.id) !== undefined;
    return {
      placeholders: { ...placeholders, reward: hasCommonReward ? "0" : "varies" },
      caption: "",
    };
  }
  const outcomes = getOutcomes(edited, getById(edited.outcomes, target.id).action);
  if (outcomes.length === 1) return { placeholders, caption: "" };
  const isExhausted = !probability && sumProbabilities(outcomes) > 1 - 1e-9;
  return {
    placeholders: { ...placeholders, probability: "rest" },
    caption: isExhausted
      ? "No probability is left for this transition."
      : name && `One of ${outcomes.length} transitions of ${name}`,
  };
}

/** Returns a phrase such as "Action “wait”, reward 1". `nameTitle` is the name field's title. */
export function describeReading({ name, probability, reward }: Reading, nameTitle: string): string {
  const phrase = [
    name && `${nameTitle} “${name}”`,
    probability && `probability ${probability}`,
    reward && `reward ${reward}`,
  ]
    .filter(Boolean)
    .join(", ");
  return capitalize(phrase);
}
