/**
 * Copy, cut and paste in the spreadsheet, through clipboard events, which work over plain HTTP.
 */

import { type RefObject, useEffect, useEffectEvent } from "react";
import { formatTsv } from "../rows";
import type { Cursor } from "./cursor";
import type { Row, SheetContent } from "./types";

/** Copies whole rows if several are selected, otherwise only the active cell. */
export function useClipboard<R extends Row>(
  rootRef: RefObject<HTMLElement | null>,
  { rows, columns, isSelected }: SheetContent<R>,
  cursor: Cursor,
  pasteCells: (text: string) => void,
): void {
  function copySelection({ type, clipboardData }: ClipboardEvent): void {
    const selectedRows = rows.filter(isSelected);
    const row = rows[cursor.cell.row];
    const textColumns = columns.filter(({ getText }) => getText);
    if (selectedRows.length > 1) {
      const cells = selectedRows.map((selectedRow) =>
        textColumns.map(({ getText }) => getText?.(selectedRow) ?? ""),
      );
      clipboardData?.setData(
        "text/plain",
        formatTsv([textColumns.map((column) => column.label), ...cells]),
      );
      if (type === "cut") cursor.deleteRows();
    } else if (row) {
      clipboardData?.setData("text/plain", columns[cursor.cell.column]?.getText?.(row) ?? "");
      if (type === "cut") cursor.writeCell("");
    }
  }

  const handleClipboardEvent = useEffectEvent((event: ClipboardEvent) => {
    const focused = document.activeElement;
    if (!rootRef.current?.contains(focused)) return;
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const hasMultipleCells = /[\t\n]/.test(text.trim());
    if (focused instanceof HTMLInputElement && !hasMultipleCells) return;
    event.preventDefault();
    event.stopPropagation();
    // An open cell editor must not write its text over the pasted cells when it loses the focus.
    if (focused instanceof HTMLInputElement && cursor.editMode) focused.readOnly = true;
    if (event.type !== "paste") copySelection(event);
    else if (hasMultipleCells) pasteCells(text);
    else if (text.trim()) cursor.writeCell(text);
  });

  useEffect(() => {
    const controller = new AbortController();
    // Capture on `window`: these events target the text selection, and the canvas also listens.
    for (const type of ["copy", "cut", "paste"] as const) {
      window.addEventListener(type, (event) => handleClipboardEvent(event), {
        capture: true,
        signal: controller.signal,
      });
    }
    return () => controller.abort();
  }, []);
}
