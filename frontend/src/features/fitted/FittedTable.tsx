import "@/views/runs/table.css";
import type { Value } from "@/api/types";
import { setTableEntry } from "@/document/algorithmSettings";
import type { Fitting, State } from "@/document/types";
import { getOwn } from "@/session/results/elementResults";
import type { Solved } from "@/session/results/solver";
import { formatDecimal, toQuantity } from "@/shared/numbers";
import { usePreferences } from "@/shared/preferences";
import { getFeatureColumn, type InputColumn, toStateColumn } from "@/views/fitting/inputColumns";
import { type StateColumn, StateTable } from "@/views/StateTable";
import type { Fit } from "./useFit";

const INITIAL_VALUE_COLUMN: InputColumn = {
  title: "Initial value",
  placeholder: "0",
  getText: ({ initial }, state) => String(initial?.[state] ?? ""),
  applyText: ({ initial }, state, text) => ({ initial: setTableEntry(initial, state, text) }),
};

interface Props {
  solved: Solved;
  fit: Fit | undefined;
  row: number;
  features: Fitting["features"];
}

/** One row per state: its inputs, fitted value, exact value and Bellman residual. */
export function FittedTable({ solved, fit, row, features }: Props) {
  const { request, solution } = fit?.solved ?? solved;
  const decimalPlaces = usePreferences(({ numbers }) => numbers.places);
  const inputs = [getFeatureColumn(features) ?? [], INITIAL_VALUE_COLUMN].flat();
  const createValueColumn = (
    title: string,
    getValue: (state: State, index: number) => Value | undefined,
  ): StateColumn => ({
    id: title,
    heading: title,
    renderCell(state, index) {
      const value = getValue(state, index);
      return value !== undefined && formatDecimal(toQuantity(value).value, decimalPlaces);
    },
  });
  return (
    <>
      <StateTable
        label="Fitted and exact values"
        className="run-table"
        states={request.drawing.states}
        columns={[
          ...inputs.map(toStateColumn),
          createValueColumn("Fitted", (_, index) => fit?.values[row]?.[index]),
          createValueColumn("Exact", ({ name }) => getOwn(solution.optimal.values, name)),
          createValueColumn("Residual", (_, index) => fit?.residuals[row]?.[index]),
        ]}
      />
      <p className="muted">
        {features === "typed" && "Separate a state’s features with spaces. "}The residual is how far
        one backup would move the fitted value.
      </p>
    </>
  );
}
