/** The spreadsheet's active cell and edit mode. Moving the cursor selects its rows. */

import { useEffect, useEffectEvent, useState } from "react";
import { removeElements } from "@/document/remove";
import { applyEdit, getDrawing, setSelection, useEditor } from "@/session/editor";
import { useSession } from "@/session/session";
import { revealElements } from "../../canvas/viewport";
import { clampCell } from "./navigation";
import { BLANK_ROW_ID, type Cell, type OverwriteEdit, type Row, type SheetContent } from "./types";

/**
 * In "replace" mode the left and right arrow keys move the cursor; in "modify" mode, the caret.
 */
export type EditMode = "replace" | "modify";

export type Cursor = ReturnType<typeof useCursor>;

export function useCursor<R extends Row>({ rows, columns, isSelected }: SheetContent<R>) {
  const session = useSession();
  const [requestedCell, setRequestedCell] = useState<Cell>({ row: 0, column: 0 });
  const [anchorRow, setAnchorRow] = useState(0);
  const [editMode, setEditMode] = useState<EditMode | null>(null);
  const [error, setError] = useState<string>();
  const cell = clampCell(requestedCell, { rowCount: rows.length, columnCount: columns.length });
  const [row, column] = [rows[cell.row], columns[cell.column]];

  const selection = useEditor((editor) => editor.selection);
  const moveCursorToSelection = useEffectEvent(() => {
    const firstSelectedRow = rows.findIndex(isSelected);
    if (editMode || firstSelectedRow < 0 || (row && (isSelected(row) || selection.has(row.id))))
      return;
    setRequestedCell({ ...cell, row: firstSelectedRow });
    setAnchorRow(firstSelectedRow);
  });
  useEffect(() => {
    if (selection.size > 0) moveCursorToSelection();
  }, [selection]);

  function selectRows(start: number, end: number): void {
    const range = rows.slice(Math.min(start, end), Math.max(start, end) + 1);
    const ids = range.map(({ id }) => id).filter((id) => id !== BLANK_ROW_ID);
    setSelection(session, ids);
    if (ids.length === 1) revealElements(session, ids);
  }

  function writeCell(text: string): boolean {
    const validationError = row && column?.write?.(row, text.trim());
    setError(validationError);
    return !validationError;
  }

  return {
    cell,
    editMode,
    /** The validation error of the most recently entered text. */
    error,
    writeCell,
    moveToCell(target: Cell, extendSelection = false): void {
      setRequestedCell(target);
      setError(undefined);
      if (!extendSelection) setAnchorRow(target.row);
      selectRows(extendSelection ? anchorRow : target.row, target.row);
    },
    applyOverwrite(overwrite: OverwriteEdit): void {
      const result = overwrite(getDrawing(session));
      setError(typeof result === "string" ? `Nothing was pasted. ${result}` : undefined);
      if (typeof result !== "string") applyEdit(session, () => result);
    },
    selectAll: () => selectRows(0, rows.length),
    deleteRows(): void {
      const ids = new Set(rows.filter(isSelected).map(({ id }) => id));
      const firstSelectedRow = rows.findIndex(isSelected);
      if (firstSelectedRow >= 0) setRequestedCell({ ...cell, row: firstSelectedRow });
      else if (row && row.id !== BLANK_ROW_ID) ids.add(row.id);
      applyEdit(session, (drawing) => removeElements(drawing, ids));
    },
    startEditing(mode: EditMode): void {
      if (column?.write) setEditMode(mode);
    },
    stopEditing(): void {
      setEditMode(null);
      setError(undefined);
    },
    toggleCell(): void {
      if (row) column?.toggle?.(row);
    },
  };
}
