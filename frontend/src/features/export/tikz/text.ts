/** Converts figure text to LaTeX that compiles with pdfLaTeX and no package other than TikZ. */

import { SYMBOLS } from "@/scene/text/symbols";
import type { Line, Span } from "@/scene/text/types";

/** TeX has no command for a Greek letter that looks like a Latin one. */
const LATIN_HOMOGLYPHS = [..."ΑΒΕΖΗΙΚΜΝΟΡΤΧο"].map(
  (greek, i) => [greek, "ABEZHIKMNOPTXo"[i] ?? ""] as const,
);

/** Math symbols that have a LaTeX command but cannot be entered by that command in a name. */
const EXTRA_SYMBOLS = Object.entries({
  epsilon: "ϵ",
  vartheta: "ϑ",
  phi: "ϕ",
  leftrightarrow: "↔",
  nwarrow: "↖",
  nearrow: "↗",
  searrow: "↘",
  swarrow: "↙",
});

/** A superset of the solver's escapes. Both are tested against tests/conformance/latex.json. */
const LATEX_BY_CHARACTER = new Map<string, string>([
  ...[...SYMBOLS, ...EXTRA_SYMBOLS].map(([command, symbol]) => [symbol, `$\\${command}$`] as const),
  ...LATIN_HOMOGLYPHS,
  ...[..."₀₁₂₃₄₅₆₇₈₉"].map((subscript, digit) => [subscript, `$_${digit}$`] as const),
  ...[..."#$%&_{}"].map((special) => [special, `\\${special}`] as const),
  ...Object.entries({
    "\\": "\\textbackslash{}",
    "^": "\\textasciicircum{}",
    "~": "\\textasciitilde{}",
    "<": "\\textless{}",
    ">": "\\textgreater{}",
    "|": "\\textbar{}",
    '"': "\\texttt{\\char34}",
    // Empty groups prevent ligatures such as --, '' and !`.
    "-": "-{}",
    "'": "'{}",
    "`": "{}`",
    "−": "$-$",
    "′": "$'$",
    "…": "\\dots{}",
    Σ: "$\\Sigma$",
    µ: "$\\mu$",
    "°": "$^\\circ$",
    "²": "$^2$",
    "³": "$^3$",
    "½": "1/2",
  }),
]);

/** Characters that every LaTeX engine accepts unescaped, as it does those matching `ACCENTED`. */
const SUPPORTED_CHARACTER = /[ -~ßæœøłÆŒØŁ–—‘’“”¡¿£€§]/u;
const ACCENTED = /^[a-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]$/i;
const GREEK_WITH_TONOS = /^[α-ωΑ-Ω]\u0301$/;

/** The macro that wraps unsupported characters, so that the figure still compiles. */
export const UNICODE_COMMAND = "\\unicode";
export const UNICODE_DEFINITION = [
  "% pdfLaTeX prints a question mark here. LuaLaTeX and XeLaTeX need a font that has the letter.",
  `\\providecommand{${UNICODE_COMMAND}}[1]{\\ifdefined\\Umathchar#1\\else?\\fi}`,
];

/** LaTeX size commands, each with the maximum on-screen font size in pixels that maps to it. */
const FONT_SIZES = [
  [11, "\\tiny"],
  [15, "\\scriptsize"],
  [17, "\\footnotesize"],
  [20, "\\small"],
] as const;

export function escapeLatex(text: string): string {
  return [...text.normalize().replace(/[\s\p{Cc}]/gu, " ")].map(escapeCharacter).join("");
}

function escapeCharacter(character: string): string {
  const decomposed = character.normalize("NFD");
  if (GREEK_WITH_TONOS.test(decomposed))
    return `$\\acute{${escapeCharacter(decomposed.charAt(0)).replaceAll("$", "")}}$`;
  const isAccented = character < "\u0180" && ACCENTED.test(decomposed);
  return (
    LATEX_BY_CHARACTER.get(character) ??
    (SUPPORTED_CHARACTER.test(character) || isAccented
      ? character
      : `${UNICODE_COMMAND}{${character}}`)
  );
}

/** Formats `lines` for a node whose style has the font size `baseSize`, in pixels. */
export function formatLines(lines: readonly Line[], baseSize: number): string {
  return lines
    .map(({ spans, size }, index) => {
      const text = spans.map(formatSpan).join("") || "~";
      const sized =
        getSizeCommand(size) === getSizeCommand(baseSize)
          ? text
          : `{${getSizeCommand(size)} ${text}}`;
      if (index === 0) return sized;
      // TikZ computes line spacing from the node's font size, so a larger line needs extra space.
      if (size > baseSize) return `\\\\[3pt] ${sized}`;
      // LaTeX would parse a leading `[` or `*` as an argument of the line break.
      return /^\s*[[*]/.test(sized) ? `\\\\ {${sized}}` : `\\\\ ${sized}`;
    })
    .join(" ");
}

function getSizeCommand(pixels: number): string {
  return FONT_SIZES.find(([maxPixels]) => pixels <= maxPixels)?.[1] ?? "\\normalsize";
}

/** Rewrites amsmath's commands. Undefined if `tex` has text that pdfLaTeX may not support. */
function formatFormula(tex: string, isBold: boolean): string | undefined {
  if (/[^ -~]/.test(tex)) return undefined;
  const math = tex
    .trimStart()
    .replaceAll("\\operatorname{", "\\mathrm{")
    .replaceAll("\\text{", "\\mbox{");
  return (tex.startsWith(" ") ? " " : "") + (isBold ? `{\\boldmath$${math}$}` : `$${math}$`);
}

function formatSpan({ text, tex, script, role }: Span): string {
  const formula = tex && formatFormula(tex, role === "reward");
  if (formula) return formula;
  const latex = escapeLatex(text);
  if (script) return `\\text${script}script{${latex}}`;
  if (role === "reward" || role === "value") return latex.replace(/\S.*/, "\\textbf{$&}");
  return role === "implied" ? `\\textsl{${latex}}` : latex;
}
