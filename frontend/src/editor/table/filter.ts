import { useEffect, useMemo, useState } from "react";
import type { Id } from "@/document/types";
import { useEditor } from "@/session/editor";
import { createRowMatcher, type RowNames } from "./rows";
import { BLANK_ROW_ID, type Row } from "./sheet/types";

const NO_FILTER = { text: "", hiddenIds: new Set<Id>() };

/** Filters `rows` only when the filter text changes, so that editing a row never hides it. */
export function useFilter<R extends Row>(rows: readonly R[], getNames: (row: R) => RowNames) {
  const [{ text, hiddenIds }, setFilter] = useState(NO_FILTER);
  const uneditedDrawing = useEditor(({ drawing, undoStack, redoStack }) =>
    undoStack.length + redoStack.length === 0 ? drawing : null,
  );
  useEffect(() => {
    if (uneditedDrawing) setFilter(NO_FILTER);
  }, [uneditedDrawing]);
  return {
    text,
    rows: useMemo(() => rows.filter(({ id }) => !hiddenIds.has(id)), [rows, hiddenIds]),
    setText(filterText: string): void {
      const matchesFilter = createRowMatcher(filterText);
      const excludedRows = rows.filter(
        (row) => row.id !== BLANK_ROW_ID && !matchesFilter(getNames(row)),
      );
      setFilter({ text: filterText, hiddenIds: new Set(excludedRows.map(({ id }) => id)) });
    },
  };
}
