import { expect, test } from "vitest";
import { fromDocument } from "@/document/file";
import type { Drawing } from "@/document/types";
import { isSameModel } from "./request";

const drawing = fromDocument({
  format: "mdp",
  version: 1,
  discount: 0.9,
  states: [{ name: "A" }, { name: "B" }],
  transitions: [
    { from: "A", action: "go", to: "B" },
    { from: "B", to: "A" },
    { from: "B", to: "B" },
  ],
});
const point = { x: 1, y: 2 };

test.each<[string, Partial<Drawing>, boolean]>([
  ["positions", { states: drawing.states.map((state) => ({ ...state, position: point })) }, true],
  ["bends", { outcomes: drawing.outcomes.map((element) => ({ ...element, bend: point })) }, true],
  ["the title", { title: "Two" }, true],
  ["the discount", { discount: "1" }, false],
  ["the state order", { states: drawing.states.toReversed() }, false],
  [
    "the policy",
    { actions: drawing.actions.map((element) => ({ ...element, weight: "1" })) },
    false,
  ],
  ["the outcome count", { outcomes: drawing.outcomes.slice(0, 2) }, false],
])("isSameModel after changing %s", (_name, change, expected) => {
  expect(isSameModel(drawing, { ...drawing, ...change })).toBe(expected);
});
