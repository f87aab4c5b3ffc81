import { SYMBOLS } from "./symbols";
import type { Span } from "./types";

const BRACED = /(?<=\S)[_^]\{[^{}]+\}/u;
const POWER = /(?<=\S)\^(?:-?\d+|[*+′-]|\p{L}(?!\p{L}))/u;
/** `s_1` and `state_12`, but not `cell_1_2` or `take_2nd`. */
const NUMBER_INDEX = /(?<=\p{L}['′]?)(?<!_\w*)_\d+(?![\p{L}\d_])/u;
/** `s_t` and `v_π^*`, alone or in a sentence, but not `move_n`, `a_b.csv` or `a_b & 50%`. */
const LETTER_INDEX = /(?<=(?:^|[\s(“])\p{L}['′]?)_[\p{L}*](?=$|\^|[,.:;?)”]+(?:$|\s)|\s[\p{L}(])/u;

const SCRIPT = new RegExp(
  `(${[BRACED, POWER, NUMBER_INDEX, LETTER_INDEX].map((pattern) => pattern.source).join("|")})`,
  "u",
);

/**
 * Converts TeX notation such as `s_1`, `s_{10}`, `x^2` and `\alpha` to spans. Other text is
 * unchanged.
 */
export function typesetName(name: string): Span[] {
  const text = name.replace(/\\([a-z]+)/gi, (source, command) => SYMBOLS.get(command) ?? source);
  if (!/[_^]/.test(text)) return text ? [{ text }] : [];
  return text
    .split(SCRIPT)
    .map((part, index) => (index % 2 === 0 ? { text: part } : createScriptSpan(part)))
    .filter((span) => span.text !== "");
}

function createScriptSpan(source: string): Span {
  return {
    text: replaceHyphensWithMinus(source.slice(1).replace(/[{}]/g, "")),
    script: source.startsWith("_") ? "sub" : "super",
  };
}

export function replaceHyphensWithMinus(text: string): string {
  return text.replaceAll("-", "−");
}
