/**
 * Table-based text measurement, so that layout is independent of the browser and of font loading.
 */

import { SCRIPT_SCALE, type Span } from "./types";

/** Inter's widths in em, rounded up, by group of characters. */
const WIDTH_GROUPS: readonly (readonly [number, string])[] = [
  [0.27, " ijlI"],
  [0.32, ".,:;'!′·"],
  [0.39, "frt()[]/\\|"],
  [0.47, '1-_^{}"'],
  [0.58, "aceksvxyzJL7?*"],
  [0.62, "bdghnopquEF25"],
  [0.68, "034689+−=<>#$&BKPRSTZ"],
  [0.77, "ACDGHNOQUVXY"],
  [0.92, "mwM"],
];
const WIDTHS = new Map(
  WIDTH_GROUPS.flatMap(([width, group]) =>
    [...group].map((character) => [character, width] as const),
  ),
);
const BOLD_SCALE = 1.04;

function getCharacterWidth(character: string): number {
  const tableWidth = WIDTHS.get(character);
  if (tableWidth !== undefined) return tableWidth;
  if (/\p{M}|\p{Cf}/u.test(character)) return 0;
  if (/\p{Extended_Pictographic}/u.test(character)) return 1.3;
  if (/[жмшщыюфω]/u.test(character)) return 0.86;
  if (/\p{Ll}|\p{sc=Arabic}|\p{sc=Hebrew}|\p{sc=Thai}/u.test(character)) return 0.63;
  return /\p{Lu}/u.test(character) ? 0.8 : 1.02;
}

export function measureWidth(spans: readonly Span[], size: number): number {
  let total = 0;
  for (const { text, script, role } of spans) {
    const bold = role === "reward" || role === "value";
    const scale = (script ? SCRIPT_SCALE : 1) * (bold ? BOLD_SCALE : 1);
    for (const character of text) total += getCharacterWidth(character) * scale;
  }
  return total * size;
}
