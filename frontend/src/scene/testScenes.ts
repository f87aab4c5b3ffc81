/** Drawings for scene tests. */

import { fromDocument, type Transition } from "@/document/file";
import type { Drawing } from "@/document/types";

/** States A, B and C in a row, 300 apart. */
export function buildRowDrawing(
  transitions: Transition[],
  layout: Record<string, unknown> = {},
): Drawing {
  return fromDocument({
    format: "mdp",
    version: 1,
    discount: 0.9,
    states: [{ name: "A" }, { name: "B" }, { name: "C" }],
    transitions,
    layout: { states: { A: { x: 0, y: 0 }, B: { x: 300, y: 0 }, C: { x: 600, y: 0 } }, ...layout },
  });
}
