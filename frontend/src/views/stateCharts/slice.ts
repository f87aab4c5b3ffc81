import type { StateVariable } from "@/document/types";
import type { SliceView } from "./viewState";

export interface Slice {
  readonly x: string;
  readonly y: string | null;
  /** The values of variables that are on neither axis. */
  readonly fixed: Record<string, number | string>;
}

/**
 * Returns the part of the view's slice that is valid for `variables`, or undefined if its axes are
 * not. The server chooses whatever a request omits.
 */
export function getRequestedSlice(
  variables: readonly Pick<StateVariable, "name" | "values">[],
  { x, y, fixed }: SliceView,
): Slice | undefined {
  const otherVariables = variables.filter(({ name }) => name !== x && name !== y);
  const hasValidAxes = variables.length > 2 && otherVariables.length === variables.length - 2;
  if (x === null || !hasValidAxes) return undefined;
  const texts = new URLSearchParams(fixed);
  const entries = otherVariables.flatMap(({ name, values }) =>
    values.filter((value) => String(value) === texts.get(name)).map((value) => [name, value]),
  );
  return { x, y, fixed: Object.fromEntries(entries) };
}
