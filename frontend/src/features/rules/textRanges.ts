/** Conversions to the editor's offsets, which count UTF-16 code units from the start of the text. */

import type { Diagnostic } from "@/api/types";

/** Converts `span`, whose lines and columns are one-based and count code points. */
export function getSpanRange(text: string, span: NonNullable<Diagnostic["span"]>) {
  const lines = text.split("\n");
  function getOffset(line: number, column: number): number {
    const precedingLength = lines
      .slice(0, line - 1)
      .reduce((sum, each) => sum + each.length + 1, 0);
    const prefix = [...(lines[line - 1] ?? "")].slice(0, column - 1).join("");
    return Math.min(precedingLength + prefix.length, text.length);
  }
  return { from: getOffset(span.line, span.column), to: getOffset(span.end_line, span.end_column) };
}

/** Returns the one replacement that turns `before` into `after` and keeps their common ends. */
export function computeChange(before: string, after: string) {
  const maxLength = Math.min(before.length, after.length);
  let [from, suffixLength] = [0, 0];
  while (from < maxLength && before[from] === after[from]) from += 1;
  while (
    from + suffixLength < maxLength &&
    before.at(-1 - suffixLength) === after.at(-1 - suffixLength)
  )
    suffixLength += 1;
  const insert = after.slice(from, after.length - suffixLength);
  return { from, to: before.length - suffixLength, insert };
}
