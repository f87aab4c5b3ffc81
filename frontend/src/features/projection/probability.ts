import { getById, getOutcomes, updateElement } from "@/document/drawing";
import { getComplement, parseProbability, rebalanceProbabilities } from "@/document/numbers";
import type { Drawing, Id, NumberLiteral } from "@/document/types";

/**
 * Sets the probability of the outcome `id`, and distributes the remainder over its siblings:
 * proportionally if hundredths suffice, or else equally. The server validates any other `text`.
 */
export function setOutcomeProbability(drawing: Drawing, id: Id, text: NumberLiteral): Drawing {
  const siblings = getOutcomes(drawing, getById(drawing.outcomes, id).action);
  const editedIndex = siblings.findIndex((outcome) => outcome.id === id);
  const probabilities = redistributeProbabilities(
    siblings.map(({ probability }) => probability),
    editedIndex,
    text,
  );
  return siblings.reduce(
    (current, outcome, index) =>
      updateElement(current, "outcomes", outcome.id, {
        probability: index === editedIndex ? text : probabilities[index],
      }),
    drawing,
  );
}

function redistributeProbabilities(
  literals: readonly NumberLiteral[],
  editedIndex: number,
  text: NumberLiteral,
): readonly NumberLiteral[] {
  const [probability, complement] = [parseProbability(text), getComplement(text)];
  if (probability === undefined || complement === undefined) return literals;
  if (literals.length === 2) return [complement, complement];
  const probabilities = literals.flatMap((literal) => parseProbability(literal) ?? []);
  const hundredths = Math.round(100 * probability);
  const fitsHundredths =
    probabilities.length === literals.length && hundredths / 100 === probability;
  return fitsHundredths
    ? rebalanceProbabilities(probabilities, editedIndex, hundredths)
    : literals.map(() => "");
}
