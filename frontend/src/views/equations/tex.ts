/** Formats numbers as TeX. */

import {
  formatModelNumber,
  formatQuantity,
  type NumberStyle,
  type Quantity,
} from "@/shared/numbers";

/** Converts a formatted number, such as "−17/13", "2.1e−7" or "∞". */
function convertToTex(text: string): string {
  return text
    .replaceAll("−", "-")
    .replace("undefined", "\\text{undefined}")
    .replace(/(\d+)\/(\d+)/, "\\frac{$1}{$2}")
    .replace(/e(-?\d+)$/, " \\times 10^{$1}")
    .replace("∞", "\\infty");
}

/** Formats a computed number, such as a state's value. */
export function formatValueTex(number: Quantity, style: NumberStyle): string {
  return convertToTex(formatQuantity(number, style));
}

/** Formats an input of the model, such as γ or a probability. */
export function formatInputTex(number: Quantity, style: NumberStyle): string {
  return convertToTex(formatModelNumber(number, style));
}

/** Wraps a negative number in parentheses, for use after an operator. */
export function parenthesizeNegative(tex: string): string {
  return tex.startsWith("-") ? `(${tex})` : tex;
}
