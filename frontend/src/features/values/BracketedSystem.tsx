import { Name } from "@/scene/Name";
import { PolicyMatrixSymbol, ValueSymbol } from "@/shared/Symbols";
import {
  MatrixCell,
  MatrixSymbol,
  SystemTableRow,
  type SystemViewProps,
} from "@/views/equations/cells";
import { Formula } from "@/views/equations/Formula";
import { getMatrixValue } from "@/views/equations/system";
import { formatInputTex, formatValueTex } from "@/views/equations/tex";

/** The system in bracketed matrix notation: v = R + γPv, or (I − γP) v = R. */
export function BracketedSystem({ system, matrix, styles }: SystemViewProps) {
  const { rows, valueSource, solved } = system;
  const discount = solved.solution.weights?.discount;
  const gamma = discount ? formatInputTex(discount, styles.matrix) : "\\gamma";
  const isFixedPointForm = matrix === "transitions";
  const values = <ValueSymbol letter="v" valueSource={valueSource} />;
  const renderHeading = (symbol = <PolicyMatrixSymbol letter="R" />) => (
    <th rowSpan={2}>{symbol}</th>
  );
  const gap = <td rowSpan={2} />;
  return (
    <div className="system bracketed">
      <table aria-label="Matrices and values">
        <thead>
          <tr>
            {gap}
            {isFixedPointForm && (
              <>
                {renderHeading(values)}
                {gap}
                {renderHeading()}
                {gap}
              </>
            )}
            <th colSpan={rows.length}>
              <MatrixSymbol matrix={matrix} />
            </th>
            {gap}
            {renderHeading(values)}
            {!isFixedPointForm && (
              <>
                {gap}
                {renderHeading()}
              </>
            )}
          </tr>
          <tr className="column-names">
            {rows.map(({ state }) => (
              <th key={state.id} scope="col" title={state.name}>
                <Name name={state.name} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => {
            const renderOperator = (tex: string) =>
              row.index === 0 && (
                <td rowSpan={rows.length} className="sign">
                  <Formula tex={tex} />
                </td>
              );
            const value = <VectorCell tex={formatValueTex(row.value, styles.value)} />;
            const reward = <VectorCell tex={formatInputTex(row.reward, styles.reward)} />;
            return (
              <SystemTableRow key={row.state.id} row={row}>
                {isFixedPointForm && (
                  <>
                    {value}
                    {renderOperator("=")}
                    {reward}
                    {renderOperator(`{} + ${gamma} \\cdot {}`)}
                  </>
                )}
                {rows.map(({ state: to, index }) => {
                  const entry = getMatrixValue(row, index, matrix);
                  return (
                    <td
                      key={to.id}
                      data-opens={index === 0}
                      data-closes={index + 1 === rows.length}
                    >
                      <MatrixCell row={row} to={to.id} isZero={entry.value === 0}>
                        <Formula tex={formatInputTex(entry, styles.matrix)} />
                      </MatrixCell>
                    </td>
                  );
                })}
                {renderOperator("")}
                {value}
                {!isFixedPointForm && (
                  <>
                    {renderOperator("=")}
                    {reward}
                  </>
                )}
              </SystemTableRow>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function VectorCell({ tex }: { readonly tex: string }) {
  return (
    <td data-opens data-closes>
      <span className="entry">
        <Formula tex={tex} />
      </span>
    </td>
  );
}
