import { type Cell, type CellKind, getCellKind } from "@/document/grid/spec";
import type { GridSpec } from "@/document/types";
import { getDrawing } from "@/session/editor";
import { pendingEditSlice } from "@/session/results/pendingEdit";
import type { Session } from "@/session/session";
import { defineSlice } from "@/session/slice";

export type Brush = "select" | CellKind | "jump" | "policy";

export type SpecChange = (spec: GridSpec) => GridSpec;

/** Transient state of the grid editor. It is not part of the document or of the undo history. */
interface PaintingState {
  readonly brush: Brush;
  /** The cell that has the keyboard focus. */
  readonly cursor: Cell;
  /** The cells of the stroke in progress, in order. */
  readonly strokeCells: readonly Cell[];
  /** The source cell of a jump made with two taps, until its target is tapped. */
  readonly jumpSource: Cell | null;
  /** Changes that are displayed optimistically and queued for expansion by the server. */
  readonly pendingChanges: readonly SpecChange[];
}

export const paintingSlice = defineSlice<PaintingState>(() => ({
  brush: "select",
  cursor: { row: 1, column: 1 },
  strokeCells: [],
  jumpSource: null,
  pendingChanges: [],
}));

export const usePainting = paintingSlice.useState;

export function isCellBrush(brush: Brush): brush is CellKind {
  return brush !== "select" && brush !== "policy" && brush !== "jump";
}

/** Merges `change` into the state, and reports whether the displayed grid differs from the drawing's. */
export function updatePainting(session: Session, change: Partial<PaintingState>): void {
  paintingSlice.set(session, change);
  const { brush, strokeCells, pendingChanges } = paintingSlice.get(session);
  const { grid } = getDrawing(session);
  const hasPreview =
    isCellBrush(brush) && strokeCells.some((cell) => grid && getCellKind(grid, cell) !== brush);
  pendingEditSlice.set(session, { hasPendingEdit: hasPreview || pendingChanges.length > 0 });
}

export function setBrush(session: Session, brush: Brush): void {
  updatePainting(session, { brush, strokeCells: [], jumpSource: null });
}
