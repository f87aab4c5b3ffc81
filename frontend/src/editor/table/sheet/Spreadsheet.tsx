import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { Diagnostic } from "@/api/types";
import { Name } from "@/scene/Name";
import { EditorOnly } from "@/session/controls/EditorOnly";
import { useSolver } from "@/session/results/solver";
import { useSession } from "@/session/session";
import { Tooltip } from "@/shared/Tooltip";
import { FixButtons } from "../../FixButtons";
import { newRowSlice } from "../newRow";
import { canOverwrite, mayBeRows, overwriteCells, parseTsv } from "./block";
import { useClipboard } from "./clipboard";
import { useCursor } from "./cursor";
import type { OverwriteEdit, Row, SheetContent } from "./types";
import { VirtualGrid } from "./VirtualGrid";

interface Props<R extends Row> {
  readonly content: SheetContent<R>;
  /** Rendered at the start of the toolbar. */
  readonly filter: ReactNode;
  /** The status line's text, unless the active cell has an error or a problem. */
  readonly summary: string;
  /** Adds the rows in `text`. `overwrite`, if given, pastes them over the cells instead. */
  readonly onPaste: (text: string, overwrite?: OverwriteEdit) => void;
}

export function Spreadsheet<R extends Row>({ content, filter, summary, onPaste }: Props<R>) {
  const session = useSession();
  const rootRef = useRef<HTMLDivElement>(null);
  const gridRef = useRef<HTMLDivElement>(null);
  const cursor = useCursor(content);
  const stale = useSolver((solver) => solver.stale);
  const { rows, columns, getProblem, isSelected, fillBlankRow } = content;
  useClipboard(rootRef, content, cursor, (text) => {
    gridRef.current?.focus();
    const block = parseTsv(text);
    if (!canOverwrite(content, cursor.cell, block)) return onPaste(text);
    const overwrite: OverwriteEdit = (drawing) =>
      overwriteCells(drawing, content, cursor.cell, block);
    if (mayBeRows(content, cursor.cell, block)) onPaste(text, overwrite);
    else cursor.applyOverwrite(overwrite);
  });

  const newRowRequest = newRowSlice.useState(({ request }) => request);
  const startRequestedRow = useEffectEvent(() => {
    if (!newRowRequest || !fillBlankRow) return;
    fillBlankRow(newRowRequest);
    cursor.moveToCell({
      row: rows.length - 1,
      column: columns.findIndex(({ field }) => field === "to"),
    });
    gridRef.current?.focus();
    newRowSlice.set(session, { request: null });
  });
  useEffect(() => {
    if (newRowRequest) startRequestedRow();
  }, [newRowRequest]);

  const problem = getProblem(
    rows[cursor.cell.row]?.id ?? "",
    columns[cursor.cell.column]?.field ?? "",
  );
  const renderToolbarButton = (
    label: string,
    icon: ReactNode,
    run: () => void,
    disabled = false,
  ) => (
    <Tooltip label={label}>
      <button
        type="button"
        className="button"
        aria-label={label}
        disabled={disabled}
        onClick={() => {
          run();
          gridRef.current?.focus();
        }}
      >
        {icon}
      </button>
    </Tooltip>
  );
  return (
    <div ref={rootRef} className="spreadsheet" data-stale={stale}>
      <div className="table-tools">
        {filter}
        <EditorOnly>
          {renderToolbarButton("Add a row", <Plus />, () =>
            cursor.moveToCell({ row: rows.length - 1, column: 0 }),
          )}
          {renderToolbarButton(
            "Delete the selected rows",
            <Trash2 />,
            cursor.deleteRows,
            !rows.some(isSelected),
          )}
        </EditorOnly>
      </div>
      <VirtualGrid ref={gridRef} content={content} cursor={cursor} />
      <p className="table-status" role="status" data-error={Boolean(cursor.error ?? problem)}>
        {cursor.error ?? (problem ? <ProblemMessage problem={problem} /> : summary)}
      </p>
    </div>
  );
}

function ProblemMessage({ problem }: { problem: Diagnostic }) {
  const result = useSolver((solver) => solver.result);
  return (
    <>
      <Name name={problem.message} />
      <EditorOnly>
        {result && <FixButtons result={result} diagnostic={problem} inTable />}
      </EditorOnly>
    </>
  );
}
