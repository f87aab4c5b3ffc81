/** Fetches the model's primal and dual linear programs, and builds their columns. */

import { api, readResponseBody } from "@/api/client";
import type { AverageProgram, LinearProgram } from "@/api/types";
import { isDrawnAsCells } from "@/document/generators";
import type { Solved } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";
import { groupBy } from "@/shared/groupBy";
import { type Quantity, toQuantity } from "@/shared/numbers";
import { type Column, toActionLists } from "@/views/analyses/columns";
import { linearProgramViewState } from "./viewState";

export type ConstraintRow = LinearProgram["rows"][number];

export interface LinearProgramResult {
  readonly solved: Solved;
  readonly program: LinearProgram;
  readonly columns: readonly Column[];
}

const START_LABELS = { start: "from the start", uniform: "from a uniform start" };

export function useLinearProgram(solved: Solved) {
  const weights = linearProgramViewState.useState((view) => view.weights);
  const isAverage = linearProgramViewState.useState((view) => view.criterion === "average");
  return useResult({
    name: "program",
    request: solved.request,
    settings: { weights, isAverage },
    debounceMs: 150,
    fetch: async ({ model }, signal): Promise<LinearProgramResult> => {
      const options = { body: { model, weights }, signal };
      const program = isAverage
        ? await readResponseBody(api.POST("/api/average_program/", options))
        : await readResponseBody(api.POST("/api/program/", options));
      return { solved, program, columns: buildColumns(program, solved, START_LABELS[weights]) };
    },
  });
}

export function isAverageProgram(program: LinearProgram): program is AverageProgram {
  return "relative_values" in program;
}

export function toRowQuantity({ value, exact }: ConstraintRow["slack"]): Quantity {
  return toQuantity(value, exact ?? undefined);
}

function buildColumns(
  program: LinearProgram,
  { request, solution }: Solved,
  startLabel: string,
): Column[] {
  const { weights, values, visits, rows, policy } = program;
  const visitKind = solution.weights?.discount.value === 1 ? "expected" : "discounted";
  const average = isAverageProgram(program) ? program : undefined;
  const actionRows = rows.flatMap(({ action, ...row }, index) =>
    action === null ? [] : { ...row, action, y: average?.transient_occupation?.[index] },
  );
  const mapByState = <Entry>(buildEntry: (stateRows: typeof actionRows) => Entry) =>
    Object.fromEntries(
      Array.from(
        groupBy(actionRows, ({ state }) => state),
        ([state, stateRows]) => [state, buildEntry(stateRows)],
      ),
    );
  const collectActionValues = (field: "slack" | "occupation" | "y") =>
    mapByState((stateRows) =>
      Object.fromEntries(
        stateRows
          .map((row) => [row.action, row[field]?.value ?? 0] as const)
          // Most entries of x and y are 0, and would clutter a grid's cells.
          .filter(
            ([, value]) => value > 0 || field === "slack" || !isDrawnAsCells(request.drawing),
          ),
      ),
    );
  const visitFields = { numbers: visits, actions: toActionLists(policy) };
  const tightActions = mapByState((stateRows) =>
    stateRows.filter((row) => row.tight).map(({ action }) => action),
  );
  const columns: (Column | null | undefined)[] = [
    {
      id: "weights",
      heading: "α",
      caption: "The weights α: the probability of starting in each state",
      numbers: weights,
    },
    {
      id: "values",
      heading: average ? "g" : "v",
      caption: `The primal’s solution: the optimal ${average ? "gain" : "values"}`,
      numbers: values,
      actions: tightActions,
    },
    average && {
      id: "relative",
      heading: "h",
      caption: "The primal’s solution: relative values",
      numbers: average.relative_values,
      actions: tightActions,
    },
    {
      id: "visits",
      heading: average ? "Frequency" : "Visits",
      caption: average
        ? `Frequency: the long-run fraction of steps in each state, ${startLabel}`
        : `Occupation measure: ${visitKind} visits to each state, ${startLabel}`,
      ...visitFields,
    },
    {
      id: "occupation",
      heading: "x by action",
      caption: average
        ? `Frequency: the long-run fraction of steps that take each action, ${startLabel}`
        : `Occupation measure: ${visitKind} uses of each action, ${startLabel}`,
      ...visitFields,
      byAction: { symbol: "x", values: collectActionValues("occupation") },
    },
    average?.transient_occupation && {
      id: "transient",
      heading: "y by action",
      caption: `Transient flow: y carries the weights α to the recurrent states, ${startLabel}`,
      ...visitFields,
      byAction: { symbol: "y", values: collectActionValues("y") },
    },
    {
      id: "slack",
      heading: "Slack",
      caption: "Slack: how far each action falls short of its state’s value",
      numbers: values,
      actions: tightActions,
      byAction: { symbol: "slack", values: collectActionValues("slack") },
    },
  ];
  return columns.flatMap((column) => column ?? []);
}
