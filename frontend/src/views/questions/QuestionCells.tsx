import type { ReactNode } from "react";
import { Name } from "@/scene/Name";
import { isNumericName } from "../stateNames";
import type { Cell } from "./answers";
import { findTopic } from "./topics";
import type { Question } from "./worksheet";

interface Props {
  readonly question: Question;
  readonly children: (cell: Cell) => ReactNode;
}

export function listCells({ topic, rows }: Question): Cell[] {
  return rows.flatMap(({ state, columns }) => columns.map((column) => ({ topic, state, column })));
}

/**
 * The solver expects "(unnamed)" for an unnamed action, since an empty string means unanswered.
 */
export function formatActionName(action: string): string {
  return action || "(unnamed)";
}

export function formatCellName({ topic, state, column }: Cell): string {
  const separator = findTopic(topic)?.isMatrix ? " → " : ", ";
  return column ? `${state}${separator}${column}` : state || "Answer";
}

/** Lays out a question's cells: as a matrix or as a list. */
export function QuestionCells({ question, children: renderCell }: Props) {
  const { topic, rows } = question;
  if (!findTopic(topic)?.isMatrix) {
    return (
      <ul className="cells" data-choices={rows.some(({ choices }) => choices)}>
        {listCells(question).map((cell) => (
          <li key={JSON.stringify(cell)}>
            <span>
              {findTopic(topic) && isNumericName(cell.state) && "State "}
              <Name name={formatCellName(cell)} />
            </span>
            {renderCell(cell)}
          </li>
        ))}
      </ul>
    );
  }
  return (
    <div className="cell-matrix">
      <table>
        <thead>
          <tr>
            <td className="muted">from \ to</td>
            {rows[0]?.columns.map((column) => (
              <th key={column} scope="col">
                <Name name={column} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ state, columns }) => (
            <tr key={state}>
              <th scope="row">
                <Name name={state} />
              </th>
              {columns.map((column) => (
                <td key={column}>{renderCell({ topic, state, column })}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
