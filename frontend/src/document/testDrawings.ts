/** Drawing builders for tests. */

import { fromDocument, type MdpDocument, type Transition, toDocument } from "./file";
import type { Drawing, Id } from "./types";

/** Each of `rows` is "from action to probability reward", with "_" for an omitted field. */
export function buildDrawing(rows: string[], overrides: Partial<MdpDocument> = {}): Drawing {
  const transitions = rows.map((row): Transition => {
    const fields = row.split(" ").map((field) => (field === "_" ? undefined : field));
    const [from = "", action, to = "", probability, reward] = fields;
    return { from, action, to, probability, reward };
  });
  const states = ["A", "B", "C"].map((name) => ({ name }));
  return fromDocument({
    format: "mdp",
    version: 1,
    discount: 1,
    states,
    transitions,
    ...overrides,
  });
}

/** Formats the transitions of `drawing` in the row syntax of `buildDrawing`. */
export function formatTransitions(drawing: Drawing): string[] {
  return toDocument(drawing).transitions.map(({ from, action, to, probability, reward }) =>
    [from, action, to, probability, reward]
      .map((field) => field ?? "_")
      .join(" ")
      .replace(/( _)+$/, ""),
  );
}

/** The id of a state or an action by its name, or of an outcome by its index. */
export function getElementId(drawing: Drawing, key: string | number): Id {
  const element =
    typeof key === "number"
      ? drawing.outcomes[key]
      : [...drawing.states, ...drawing.actions].find(({ name }) => name === key);
  if (!element) throw new Error(`No element matches key ${key}.`);
  return element.id;
}
