import type { Size } from "../geometry/box";
import { measureWidth } from "./measure";
import type { Line, Span } from "./types";

type Row = readonly Span[];

/** Lines of text and their bounding size, centered on the origin. */
export interface TextBlock extends Size {
  readonly lines: readonly Line[];
}

const LEADING = 1.25;
const WORD_BOUNDARY = /(?<=[\s_])(?=\S)/u;
/** A flag, or a character with its combining marks, skin tones and zero-width-joined sequels. */
const GRAPHEME = /\p{RI}{2}|.(?:\p{M}|\p{Emoji_Modifier}|\u200d.?)*/gsu;

/** Wraps `spans` to `width` at word boundaries. A word is split only if it exceeds `width`. */
export function wrapText(spans: Row, size: number, width: number): Row[] {
  if (measureWidth(spans, size) <= width) return [spans];
  const fitsWidth = (row: Row) => measureWidth(trimRowEnd(row), size) <= width;
  const rows: Row[] = [];
  let row: Row = [];
  for (const segment of splitWords(spans).flatMap((word) =>
    fitsWidth(word) ? [word] : splitGraphemes(word),
  )) {
    if (row.length > 0 && !fitsWidth([...row, ...segment])) {
      rows.push(trimRowEnd(row));
      row = [];
    }
    row = segment.reduce(appendSpan, row);
  }
  return [...rows, trimRowEnd(row)];
}

/** The first `count` rows, with an ellipsis if there were more. */
export function truncateRows(rows: readonly Row[], count: number): readonly Row[] {
  if (rows.length <= count) return rows;
  const last = splitGraphemes(rows[count - 1] ?? []).slice(0, -2);
  return [...rows.slice(0, count - 1), [...last.flat(), { text: "…" }].reduce(appendSpan, [])];
}

export function measureWidestWord(spans: Row, size: number): number {
  return Math.max(0, ...splitWords(spans).map((word) => measureWidth(trimRowEnd(word), size)));
}

/** Stacks `rows` vertically, centered on the origin. */
export function stackRows(rows: readonly Omit<Line, "y">[], leading = LEADING): TextBlock {
  const height = rows.reduce((sum, row) => sum + row.size * leading, 0);
  let bottom = -height / 2;
  const lines = rows.map(({ spans, size }) => {
    bottom += size * leading;
    return { spans, size, y: bottom - (size * leading) / 2 };
  });
  return {
    lines,
    height,
    width: Math.max(0, ...rows.map((row) => measureWidth(row.spans, row.size))),
  };
}

function splitWords(spans: Row): Row[] {
  const words: Span[][] = [[]];
  for (const span of spans) {
    for (const text of span.script ? [span.text] : span.text.split(WORD_BOUNDARY)) {
      words.at(-1)?.push({ ...span, text });
      if (!span.script && /[\s_]$/u.test(text)) words.push([]);
    }
  }
  return words;
}

/** Uses a pattern, because `Intl.Segmenter` needs Firefox 125. */
function splitGraphemes(word: Row): Row[] {
  return word.flatMap((span) =>
    (span.text.match(GRAPHEME) ?? []).map((text) => [{ ...span, text }]),
  );
}

/** Merges adjacent spans of the same style, which preserves glyph shaping in cursive scripts. */
function appendSpan(row: Row, span: Span): Row {
  const last = row.at(-1);
  if (!last || last.script !== span.script || last.role !== span.role) return [...row, span];
  return [...row.slice(0, -1), { ...last, text: last.text + span.text }];
}

function trimRowEnd(row: Row): Row {
  const last = row.at(-1);
  return last ? [...row.slice(0, -1), { ...last, text: last.text.trimEnd() }] : row;
}
