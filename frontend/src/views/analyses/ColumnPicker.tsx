import "./analysis.css";
import { hideColumn, showColumn, useActiveAnalysis, useActiveColumn } from "@/session/methods";
import { useSession } from "@/session/session";
import { viewState } from "@/session/view/view";
import type { Column } from "./columns";

/** Buttons that select the overlay's column, for layouts too small for a `ColumnTable`. */
export function ColumnPicker({ columns }: { columns: readonly Column[] }) {
  return (
    <fieldset className="column-choice" aria-label="On the diagram">
      {columns.map((column) => (
        <ColumnButton key={column.id} column={column} />
      ))}
    </fieldset>
  );
}

/** With `isToggle`, pressing the selected button removes the overlay. */
export function ColumnButton({
  column,
  isToggle,
}: {
  column: Pick<Column, "id" | "analysis" | "heading" | "caption" | "show">;
  isToggle?: boolean;
}) {
  const session = useSession();
  const { analysis } = column;
  const activeAnalysis = useActiveAnalysis()?.id;
  const isPressed = useActiveColumn() === column.id && (!analysis || analysis === activeAnalysis);
  function selectColumn() {
    if (analysis) viewState.set(session, { analysis });
    if (isPressed && isToggle) hideColumn(session);
    else if (column.show) column.show(session);
    else showColumn(session, column.id);
  }
  return (
    <button
      type="button"
      className="button small"
      title={`${column.caption}. Press to show it on the diagram.`}
      aria-pressed={isPressed}
      onClick={selectColumn}
    >
      {column.heading}
    </button>
  );
}
