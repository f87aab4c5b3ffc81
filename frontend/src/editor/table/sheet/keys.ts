/** Key handling for the spreadsheet. Unhandled keys propagate to the page's shortcuts. */

import { type KeyboardEvent, useRef } from "react";
import { editorSlice } from "@/session/editor";
import { useSession } from "@/session/session";
import type { Cursor } from "./cursor";
import { type GridDimensions, getTargetCell } from "./navigation";

export function useKeyHandler(cursor: Cursor, getDimensions: () => GridDimensions) {
  const session = useSession();
  /** The column at which consecutive Tab presses began. Enter returns to it in the next row. */
  const tabStartColumn = useRef<number>(undefined);
  /** After Escape, Tab leaves the table. */
  const tabExitsGrid = useRef(false);

  function moveCursor(event: KeyboardEvent): boolean {
    const target = getTargetCell(cursor.cell, event, getDimensions());
    const isTab = event.key === "Tab";
    if (!target) return false;
    tabStartColumn.current = isTab ? (tabStartColumn.current ?? cursor.cell.column) : undefined;
    cursor.moveToCell(target, event.shiftKey && !isTab);
    return true;
  }

  function handleEditingKey(event: KeyboardEvent, input: HTMLInputElement): void {
    const { key, shiftKey, currentTarget: grid } = event;
    const movesHorizontally = cursor.editMode === "replace" && /^Arrow(Left|Right)$/.test(key);
    if (event.nativeEvent.isComposing) return;
    if (!movesHorizontally && !/^(Enter|Tab|Escape|ArrowUp|ArrowDown)$/.test(key)) return;
    event.preventDefault();
    if (key !== "Escape" && !cursor.writeCell(input.value)) return;
    // Mark the input as finished, so that its blur handler does not write the text again.
    input.readOnly = true;
    if (grid instanceof HTMLElement) grid.focus({ preventScroll: true });
    if (key !== "Enter") {
      moveCursor(event);
      return;
    }
    const { row, column } = cursor.cell;
    const nextRow = Math.max(0, row + (shiftKey ? -1 : 1));
    cursor.moveToCell({ row: nextRow, column: tabStartColumn.current ?? column });
    tabStartColumn.current = undefined;
  }

  function getKeyCommand({ key, ctrlKey, metaKey }: KeyboardEvent): (() => void) | undefined {
    const hasModifier = ctrlKey || metaKey;
    if (key === "Delete" || key === "Backspace") {
      const hasMultipleRows = editorSlice.get(session).selection.size > 1;
      return hasModifier || hasMultipleRows ? cursor.deleteRows : () => cursor.writeCell("");
    }
    if (hasModifier) return key === "a" ? cursor.selectAll : undefined;
    if (key !== "Enter" && key !== "F2" && key !== " ") return undefined;
    return () => {
      cursor.startEditing("modify");
      cursor.toggleCell();
    };
  }

  function handleNavigationKey(event: KeyboardEvent): void {
    const exitsGrid = event.key === "Tab" && tabExitsGrid.current;
    if (event.key !== "Shift") tabExitsGrid.current = event.key === "Escape";
    const run = getKeyCommand(event);
    if (run || (!exitsGrid && moveCursor(event))) {
      event.preventDefault();
      run?.();
    } else if (isCharacterKey(event)) {
      // The editor opens in time to receive the character, which must not trigger a shortcut.
      event.stopPropagation();
      cursor.startEditing("replace");
    } else if (/^[cxv]$/.test(event.key)) {
      // Bypass the shortcuts, so that the browser fires its native clipboard events.
      event.stopPropagation();
    }
  }

  return (event: KeyboardEvent) =>
    event.target instanceof HTMLInputElement
      ? handleEditingKey(event, event.target)
      : handleNavigationKey(event);
}

function isCharacterKey(event: KeyboardEvent): boolean {
  const hasModifier = event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph"));
  return !hasModifier && /^(.|Dead|Process)$/u.test(event.key);
}
