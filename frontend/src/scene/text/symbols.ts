import { capitalize } from "@/shared/capitalize";

const GREEK_LETTER_NAMES =
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho " +
  "varsigma sigma tau upsilon phi chi psi omega";

/** Lowercase Greek letters have consecutive code points, in alphabetical order from U+03B1. */
const GREEK = GREEK_LETTER_NAMES.split(" ").flatMap((name, index): [string, string][] => {
  const letter = String.fromCodePoint(0x3b1 + index);
  return [
    [name, letter],
    [capitalize(name), letter.toUpperCase()],
  ];
});

const MATH_SYMBOLS = {
  varepsilon: "ε",
  varphi: "φ",
  ell: "ℓ",
  infty: "∞",
  emptyset: "∅",
  prime: "′",
  star: "⋆",
  cdot: "·",
  dots: "…",
  times: "×",
  pm: "±",
  le: "≤",
  leq: "≤",
  ge: "≥",
  geq: "≥",
  ne: "≠",
  neq: "≠",
  approx: "≈",
  neg: "¬",
  top: "⊤",
  bot: "⊥",
  to: "→",
  rightarrow: "→",
  leftarrow: "←",
  uparrow: "↑",
  downarrow: "↓",
};

/** Unicode characters, keyed by TeX command name. */
export const SYMBOLS: ReadonlyMap<string, string> = new Map([
  ...GREEK,
  ...Object.entries(MATH_SYMBOLS),
]);
