// biome-ignore-all lint/a11y/useSemanticElements: the rows of a <table> cannot be virtualized by offset
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid uses aria-activedescendant
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles key events for all cells

import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, useEffect, useId, useRef } from "react";
import { useNumberFieldFocus } from "@/session/numberFields";
import type { Cursor } from "./cursor";
import { useKeyHandler } from "./keys";
import { BLANK_ROW_ID, type Column, type Row, type SheetContent } from "./types";

const ROW_HEIGHT = matchMedia("(pointer: coarse)").matches ? 40 : 30;
/** A number column is as wide as its longest rendered number, so only names are truncated. */
const COLUMN_WIDTHS = {
  name: "minmax(56px, 3fr)",
  number: "minmax(max-content, 2fr)",
  checkbox: "68px",
};

interface Props<R extends Row> {
  readonly content: SheetContent<R>;
  readonly cursor: Cursor;
  readonly ref: RefObject<HTMLDivElement | null>;
}

/** Renders only the visible rows and the cursor's row, which may contain an open cell editor. */
export function VirtualGrid<R extends Row>({ content, cursor, ref }: Props<R>) {
  const { label, rows, columns, isSelected, startsGroup } = content;
  const activeCellId = useId();
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => ref.current,
    estimateSize: () => ROW_HEIGHT,
    scrollMargin: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 8,
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), cursor.cell.row])].sort((a, b) => a - b),
  });
  useEffect(() => virtualizer.scrollToIndex(cursor.cell.row), [virtualizer, cursor.cell.row]);
  const onKeyDown = useKeyHandler(cursor, () => ({
    rowCount: rows.length,
    columnCount: columns.length,
    editableColumnCount: columns.filter(({ write, toggle }) => write ?? toggle).length,
    visibleRowCount: Math.floor((ref.current?.clientHeight ?? 0) / ROW_HEIGHT) - 1,
  }));
  const style = { height: ROW_HEIGHT };
  return (
    <div
      ref={ref}
      className="table-grid"
      style={{ gridTemplateColumns: columns.map(({ kind }) => COLUMN_WIDTHS[kind]).join(" ") }}
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-multiselectable
      aria-activedescendant={activeCellId}
      onKeyDown={onKeyDown}
    >
      <div role="row" className="table-head" aria-rowindex={1} style={style}>
        {columns.map(({ field, label, heading, kind }) => (
          <div key={field} role="columnheader" aria-label={label} title={label} data-kind={kind}>
            <span>{heading ?? label}</span>
          </div>
        ))}
      </div>
      <div role="rowgroup" style={{ height: rows.length * ROW_HEIGHT, marginTop: ROW_HEIGHT }}>
        {virtualizer.getVirtualItems().map(({ index }) => {
          const [row, previousRow] = [rows[index], rows[index - 1]];
          if (!row) return null;
          return (
            <div
              key={index}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={isSelected(row)}
              data-starts-group={previousRow && (startsGroup?.(row, previousRow) ?? true)}
              data-blank={row.id === BLANK_ROW_ID}
              style={{ ...style, top: index * ROW_HEIGHT }}
            >
              {columns.map((column, columnIndex) => {
                const isActive = index === cursor.cell.row && columnIndex === cursor.cell.column;
                const problem = content.getProblem(row.id, column.field);
                return (
                  <div
                    key={column.field}
                    id={isActive ? activeCellId : undefined}
                    role="gridcell"
                    aria-invalid={problem && true}
                    aria-readonly={!column.write && !column.toggle}
                    title={problem?.message}
                    data-kind={column.kind}
                    data-current={isActive}
                    onClick={({ shiftKey, target }) => {
                      if (target instanceof HTMLInputElement) return;
                      const wasActive = isActive && (isSelected(row) || row.id === BLANK_ROW_ID);
                      cursor.moveToCell({ row: index, column: columnIndex }, shiftKey);
                      if (shiftKey) return;
                      if (wasActive) cursor.startEditing("modify");
                      column.toggle?.(row);
                    }}
                  >
                    {isActive && cursor.editMode ? (
                      <CellEditor column={column} row={row} cursor={cursor} />
                    ) : (
                      <span>
                        {column.render ? column.render(row, previousRow) : column.getText?.(row)}
                      </span>
                    )}
                  </div>
                );
              })}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function CellEditor<R extends Row>(props: { column: Column<R>; row: R; cursor: Cursor }) {
  const { column, row, cursor } = props;
  // `row` can change while the editor is open, for example after an undo.
  const initialRowId = useRef(row.id);
  const focusHandlers = useNumberFieldFocus(
    row.id === BLANK_ROW_ID ? undefined : column.getNumberTarget?.(row),
  );
  return (
    <input
      ref={focusAndSelectText}
      type="text"
      aria-label={column.label}
      aria-invalid={Boolean(cursor.error)}
      autoCapitalize="off"
      autoComplete="off"
      spellCheck={false}
      defaultValue={column.getText?.(row)}
      onFocus={focusHandlers.onFocus}
      onBlur={({ currentTarget: field }) => {
        focusHandlers.onBlur();
        if (!field.readOnly && initialRowId.current === row.id) cursor.writeCell(field.value);
        cursor.stopEditing();
      }}
    />
  );
}

function focusAndSelectText(field: HTMLInputElement | null): void {
  field?.focus();
  field?.select();
}
