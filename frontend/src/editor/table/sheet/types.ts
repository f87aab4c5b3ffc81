import type { ReactNode } from "react";
import type { Diagnostic } from "@/api/types";
import type { Drawing, Id } from "@/document/types";
import type { NumberTarget } from "@/session/numberFields";
import type { RowNames } from "../rows";

export interface Row {
  readonly id: Id;
}

/**
 * A column is a text field if it has `write`, a checkbox if it has `toggle`, otherwise read-only.
 */
export interface Column<R extends Row> {
  /** The field's name in the document, which maps a problem's path to a cell. */
  readonly field: string;
  readonly label: string;
  /** Rendered instead of `label`. */
  readonly heading?: ReactNode;
  readonly kind: "name" | "number" | "checkbox";
  readonly getText?: (row: R) => string;
  /** Renders the cell instead of `getText`. */
  readonly render?: (row: R, previousRow: R | undefined) => ReactNode;
  /** Applies `text` to `row`. Returns an error message if `text` is invalid. */
  readonly write?: (row: R, text: string) => string | undefined;
  /** The number of the model that the cell holds, if it can be turned into a parameter. */
  readonly getNumberTarget?: (row: R) => NumberTarget | undefined;
  readonly toggle?: (row: R) => void;
}

/** The data of a spreadsheet. The last row is blank, for entering a new row. */
export interface SheetContent<R extends Row> {
  readonly label: string;
  readonly rows: readonly R[];
  readonly columns: readonly Column<R>[];
  readonly isSelected: (row: R) => boolean;
  /** Whether a separator is drawn between `previousRow` and `row`. */
  readonly startsGroup?: (row: R, previousRow: R) => boolean;
  readonly getProblem: (row: Id, field: string) => Diagnostic | undefined;
  /** Sets a text cell of an existing row. Returns an error message if `text` is invalid. */
  readonly setCell: (drawing: Drawing, row: R, field: string, text: string) => Drawing | string;
  readonly fillBlankRow?: (names: RowNames) => void;
}

/** Pastes a block over existing cells. Returns an error message if the block is invalid there. */
export type OverwriteEdit = (drawing: Drawing) => Drawing | string;

export interface Cell {
  readonly row: number;
  readonly column: number;
}

export const BLANK_ROW_ID: Id = "blank";
