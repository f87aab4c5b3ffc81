/** Brush strokes, shared by pointer and keyboard input. */

import { canJump, paintCells, setJump } from "@/document/grid/edits";
import { applyPolicyStroke, findStateAtCell } from "@/document/grid/policy";
import { type Cell, formatAddress } from "@/document/grid/spec";
import type { GridSpec } from "@/document/types";
import { applyViewerEdit, getDrawing, setSelection } from "@/session/editor";
import type { Session } from "@/session/session";
import { viewState } from "@/session/view/view";
import { showNotification } from "@/shared/notification";
import { getOptimisticSpec, requestSpecChange } from "./changeQueue";
import { type Brush, isCellBrush, paintingSlice, updatePainting } from "./painting";

/** Moves the cursor to `cell`, and selects its state if it has one. */
export function selectCell(session: Session, cell: Cell): void {
  const state = findStateAtCell(getDrawing(session), cell);
  updatePainting(session, { cursor: cell });
  setSelection(session, state ? [state.id] : []);
}

/** Starts a stroke or extends it to `cell`, interpolating so that a fast drag leaves no gaps. */
export function extendStroke(session: Session, cell: Cell): void {
  const { strokeCells } = paintingSlice.get(session);
  const last = strokeCells.at(-1);
  const newCells = last ? interpolateCells(last, cell) : [cell];
  if (newCells.length > 0)
    updatePainting(session, { strokeCells: [...strokeCells, ...newCells], cursor: cell });
}

export function cancelStroke(session: Session): void {
  updatePainting(session, { strokeCells: [], jumpSource: null });
}

export function finishStroke(session: Session): void {
  const { brush, strokeCells, jumpSource } = paintingSlice.get(session);
  const [first, last] = [strokeCells[0], strokeCells.at(-1)];
  if (!first || !last) return;
  // Queued before the preview ends, so that the results stay stale without a gap.
  if (isCellBrush(brush))
    requestSpecChange(session, (spec) => paintCells(spec, strokeCells, brush));
  cancelStroke(session);
  if (brush === "policy") {
    applyViewerEdit(session, (drawing) => applyPolicyStroke(drawing, strokeCells));
    viewState.set(session, { valueSource: "policy" });
  } else if (brush === "jump") {
    finishJump(session, jumpSource, first, last);
  }
  selectCell(session, last);
}

/**
 * Returns `spec` with the stroke painted. The select, jump and policy brushes leave it unchanged.
 */
export function applyStroke(spec: GridSpec, brush: Brush, strokeCells: readonly Cell[]): GridSpec {
  return isCellBrush(brush) && strokeCells.length > 0 ? paintCells(spec, strokeCells, brush) : spec;
}

function finishJump(session: Session, jumpSource: Cell | null, first: Cell, last: Cell): void {
  const spec = getOptimisticSpec(session);
  const isTap = formatAddress(first) === formatAddress(last);
  const from = isTap ? (jumpSource ?? first) : first;
  if (!spec || !canJump(spec, from, last)) {
    showNotification("A jump cannot touch a wall or the cliff, or start where the episode ends.");
  } else if (formatAddress(from) !== formatAddress(last)) {
    requestSpecChange(session, (currentSpec) => setJump(currentSpec, from, last));
  } else if (!jumpSource) {
    updatePainting(session, { jumpSource: from });
  }
}

/** Returns a 4-connected approximation of the line from `from` (exclusive) to `to` (inclusive). */
function interpolateCells(from: Cell, to: Cell): Cell[] {
  const [rowDelta, columnDelta] = [to.row - from.row, to.column - from.column];
  const length = Math.abs(rowDelta) + Math.abs(columnDelta);
  return Array.from({ length }, (_, index) => {
    const rowSteps = Math.round(((index + 1) * Math.abs(rowDelta)) / length);
    return {
      row: from.row + Math.sign(rowDelta) * rowSteps,
      column: from.column + Math.sign(columnDelta) * (index + 1 - rowSteps),
    };
  });
}
