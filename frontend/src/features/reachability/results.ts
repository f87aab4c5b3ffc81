/** Fetches the results of the view's cases, and converts them to columns. */

import { useMemo } from "react";
import { api, readResponseBody } from "@/api/client";
import type { PropertyResponse, Value } from "@/api/types";
import { hideColumn } from "@/session/methods";
import type { SolvedProps } from "@/session/registry";
import { getOwn } from "@/session/results/elementResults";
import type { ValueOverlay } from "@/session/results/overlay";
import type { Solved } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";
import { toQuantity } from "@/shared/numbers";
import { type Column, toActionLists } from "@/views/analyses/columns";
import { buildCases, type PropertyCase, selectCase } from "./cases";
import { reachabilityViewState } from "./viewState";

export type PropertyResult = PropertyCase & PropertyResponse;

/** `data.solved` is the solution that `data.results` belong to. `result` is the displayed case. */
export function usePropertyResults({ solved, valueSource }: SolvedProps) {
  const view = reachabilityViewState.useState();
  const cases = useMemo(() => buildCases(solved.request.drawing, view), [solved, view]);
  const { data, error } = useResult({
    name: "property",
    request: solved.request,
    settings: { cases },
    debounceMs: 60,
    fetch: async ({ model }, signal) => {
      const fetchResult = async (propertyCase: PropertyCase): Promise<PropertyResult> => {
        const body = { model, property: propertyCase.property, choice: false };
        const response = await readResponseBody(api.POST("/api/property/", { body, signal }));
        return { ...propertyCase, ...response };
      };
      return { solved, results: await Promise.all(cases.map(fetchResult)) };
    },
  });
  return { data, error, result: data && selectCase(data.results, valueSource, view.isWorstCase) };
}

/** Returns the numbers by state. For a threshold, they are what was compared with it. */
export function getNumbers({ numbers, values }: PropertyResult): Readonly<Record<string, Value>> {
  return numbers ?? (values as Record<string, Value>);
}

export function buildColumn(result: PropertyResult): Column {
  const { states, exact, policyCase, heading, caption } = result;
  const numbers = getNumbers(result);
  return {
    id: policyCase,
    heading,
    caption,
    numbers: {
      values: states.map((state) => toQuantity(getOwn(numbers, state) ?? 0).value),
      exact: exact && states.map((state) => getOwn(exact, state) ?? ""),
    },
  };
}

export function buildOverlay(solved: Solved, result: PropertyResult): ValueOverlay {
  return {
    solved,
    caption: result.caption,
    values: getNumbers(result),
    actions: result.query.optimum ? toActionLists(result.first_actions) : undefined,
    marks: getStateMarks(result),
    close: hideColumn,
  };
}

export function getStateMarks({ query }: PropertyResult) {
  return { targets: query.targets, avoided: query.avoid };
}
