import { hasListedTransitions } from "@/document/generators";
import type { Drawing } from "@/document/types";

/** A longer list is impractical to search and slow to render. */
const MAX_LISTED_STATES = 500;

/** Returns the names of the first non-terminal states, and `selectedName` if it is a later one. */
export function listStartStates(drawing: Drawing, selectedName: string): string[] {
  const isListed = hasListedTransitions(drawing);
  const sourceIds = new Set(drawing.actions.map(({ state }) => state));
  return drawing.states
    .filter(({ name }, index) => index < MAX_LISTED_STATES || name === selectedName)
    .filter(({ id, terminal }) => (isListed ? sourceIds.has(id) : !terminal))
    .map(({ name }) => name);
}
