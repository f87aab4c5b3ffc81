import { useStatePagination } from "@/editor/inspector/useStatePagination";
import { Name } from "@/scene/Name";
import { isStateHidden, useVisibility } from "@/session/visibility";
import { FormattedNumber } from "@/shared/FormattedNumber";
import { formatModelNumber } from "@/shared/numbers";
import { PolicyMatrixSymbol, ValueSymbol } from "@/shared/Symbols";
import { MatrixCell, MatrixSymbol, SystemTableRow, type SystemViewProps } from "./cells";
import { getMatrixValue, getNonZeroEntries, type SystemRow } from "./system";

const MAX_ENTRIES_PER_ROW = 8;
const MAX_HORIZONTAL_NAME_LENGTH = 5;

/**
 * One row per state. With `isDense` it has one column per state; otherwise it lists non-zero
 * entries.
 */
export function SystemTable({
  isDense,
  hasColumnNames = false,
  ...props
}: SystemViewProps & { readonly isDense: boolean; readonly hasColumnNames?: boolean }) {
  const { system, matrix, styles } = props;
  const page = useStatePagination(system.solved.request.drawing.states);
  const visibility = useVisibility();
  const Entries = isDense ? DenseEntries : SparseEntries;
  return (
    <>
      {page.pager}
      <div className="system compact">
        <table aria-label="Matrices and values">
          <thead>
            <tr>
              <td />
              <th colSpan={isDense ? system.rows.length : 1}>
                <MatrixSymbol matrix={matrix} />
              </th>
              <th className="reward">
                <PolicyMatrixSymbol letter="R" />
              </th>
              <th className="value" ref={observeValueWidth}>
                <ValueSymbol letter="v" valueSource={system.valueSource} />
              </th>
            </tr>
            {hasColumnNames && <ColumnNames rows={system.rows} />}
          </thead>
          <tbody>
            {page.rows
              .flatMap(({ index }) => system.rows[index] ?? [])
              .map((row) => (
                <SystemTableRow key={row.state.id} row={row}>
                  <Entries row={row} {...props} />
                  <td className="reward">{formatModelNumber(row.reward, styles.reward)}</td>
                  <td className="value">
                    {isStateHidden(visibility, row.state.name) ? (
                      "?"
                    ) : (
                      <FormattedNumber quantity={row.value} style={styles.value} />
                    )}
                  </td>
                </SystemTableRow>
              ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

function ColumnNames({ rows }: { readonly rows: readonly SystemRow[] }) {
  const isVertical = rows.some(({ state }) => state.name.length > MAX_HORIZONTAL_NAME_LENGTH);
  return (
    <tr className="column-names" data-vertical={isVertical}>
      <td />
      {rows.map(({ state }) => (
        <th key={state.id} scope="col">
          <span>
            <Name name={state.name} />
          </span>
        </th>
      ))}
      <td colSpan={2} />
    </tr>
  );
}

/** Sets `--value-width`, which the style sheet needs to offset the sticky R^π column. */
function observeValueWidth(heading: HTMLTableCellElement): () => void {
  const observer = new ResizeObserver(() =>
    heading.closest("table")?.style.setProperty("--value-width", `${heading.offsetWidth}px`),
  );
  observer.observe(heading);
  return () => observer.disconnect();
}

type RowProps = SystemViewProps & { readonly row: SystemRow };

function DenseEntries({ row, system, matrix, styles }: RowProps) {
  return system.rows.map(({ state: to, index }) => {
    const entry = getMatrixValue(row, index, matrix);
    return (
      <td key={to.id} title={`${row.state.name} to ${to.name}`}>
        <MatrixCell row={row} to={to.id} isZero={entry.value === 0}>
          {formatModelNumber(entry, styles.matrix)}
        </MatrixCell>
      </td>
    );
  });
}

function SparseEntries({ row, matrix, styles }: RowProps) {
  const entries = getNonZeroEntries(row, matrix);
  const omittedCount = entries.length - MAX_ENTRIES_PER_ROW;
  return (
    <td className="entries">
      {entries.slice(0, MAX_ENTRIES_PER_ROW).map((entry) => (
        <MatrixCell key={entry.column} row={row} to={entry.to.id}>
          {formatModelNumber(entry[matrix], styles.matrix)}
          <span className="muted">
            {" → "}
            <Name name={entry.to.name} />
          </span>
        </MatrixCell>
      ))}
      {omittedCount > 0 && <span className="entry muted">and {omittedCount} more</span>}
      {entries.length === 0 && (
        <span className="entry muted">all 0{row.arrows.length === 0 && ": terminal"}</span>
      )}
    </td>
  );
}
