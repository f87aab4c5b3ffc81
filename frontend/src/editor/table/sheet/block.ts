/** Pasting a rectangular block of cells over the cells at the cursor. */

import { splitTerms } from "@/document/labelTerms";
import { parseRational } from "@/document/numberParsing";
import type { Drawing } from "@/document/types";
import { pluralize } from "@/shared/pluralize";
import { BLANK_ROW_ID, type Cell, type Column, type Row, type SheetContent } from "./types";

export type Block = readonly (readonly string[])[];

/** The separators of the other text formats that rows can be pasted in. */
const SEPARATOR = /[,;| ]/;

/** Parses tab-separated values as spreadsheets copy them. The inverse of `formatTsv`. */
export function parseTsv(text: string): Block {
  const rows: string[][] = [[]];
  const lines = `${text.replace(/\r\n?/g, "\n").replace(/\n+$/, "")}\n`;
  for (const [, quoted, plain = "", end] of lines.matchAll(
    /(?:"((?:[^"]|"")*)"|([^\t\n]*))([\t\n])/g,
  )) {
    rows.at(-1)?.push((quoted?.replaceAll('""', '"') ?? plain).trim());
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

/** Whether `block` is rectangular, and covers only editable text columns from an existing `cell`. */
export function canOverwrite<R extends Row>(
  { rows, columns }: SheetContent<R>,
  cell: Cell,
  block: Block,
): boolean {
  const width = block[0]?.length ?? 0;
  return (
    rows[cell.row]?.id !== BLANK_ROW_ID &&
    block.every(
      (texts) =>
        texts.length === width && texts.every((_, offset) => columns[cell.column + offset]?.write),
    )
  );
}

/**
 * Whether `block` may be whole transitions instead of cells for the columns from `cell`: it covers
 * From and To, has a header, has a word in a number column, or is one column of delimited lines.
 */
export function mayBeRows<R extends Row>(
  { rows, columns }: SheetContent<R>,
  cell: Cell,
  block: Block,
): boolean {
  const [firstRow = []] = block;
  const covered = columns.slice(cell.column, cell.column + firstRow.length);
  const coversField = (field: string) => covered.some((column) => column.field === field);
  const isHeading = (text: string) =>
    columns.some(({ label }) => label.toLowerCase() === text.toLowerCase());
  const nameColumns = columns.filter(({ kind }) => kind === "name");
  const names = new Set(rows.flatMap((row) => nameColumns.map(({ getText }) => getText?.(row))));
  const suitsColumn = (text: string, { kind }: Column<R>) => {
    if (text === "" || (kind === "name" ? names.has(text) : parseRational(text))) return true;
    if (covered.length === 1 && SEPARATOR.test(text)) return false;
    return kind === "name" || splitTerms(text, []).every((term) => term.kind !== "word");
  };
  return (
    (coversField("from") && coversField("to")) ||
    firstRow.some(isHeading) ||
    !block.every((texts) =>
      covered.every((column, index) => suitsColumn(texts[index] ?? "", column)),
    )
  );
}

/** Writes all of `block` from `cell`, or returns an error message for the first invalid text. */
export function overwriteCells<R extends Row>(
  drawing: Drawing,
  { rows, columns, setCell }: SheetContent<R>,
  cell: Cell,
  block: Block,
): Drawing | string {
  const targetRows = rows.slice(cell.row).filter(({ id }) => id !== BLANK_ROW_ID);
  if (block.length > targetRows.length) {
    const available = pluralize(targetRows.length, "row");
    return `The block has ${block.length} rows, but the table has ${available} from the cursor down.`;
  }
  let edited = drawing;
  for (const [rowIndex, texts] of block.entries()) {
    for (const [offset, text] of texts.entries()) {
      const [row, column] = [targetRows[rowIndex], columns[cell.column + offset]];
      if (!row || !column || text === column.getText?.(row)) continue;
      const result = setCell(edited, row, column.field, text);
      if (typeof result === "string") return `Row ${rowIndex + 1} of the block: ${result}`;
      edited = result;
    }
  }
  return edited;
}
