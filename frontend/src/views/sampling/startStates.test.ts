import { expect, test } from "vitest";
import { fromDocument } from "@/document/file";
import type { RulesSummary } from "@/document/types";
import { listStartStates } from "./startStates";

const drawing = fromDocument({
  format: "mdp",
  version: 1,
  discount: 1,
  states: [{ name: "a" }, { name: "b" }, { name: "end", terminal: true }],
  transitions: [{ from: "a", to: "end" }],
});

test("an episode starts in a state that has a transition", () => {
  expect(listStartStates(drawing, "")).toEqual(["a"]);
});

test("a generated model without listed transitions offers its non-terminal states", () => {
  const summary = { isListed: false } as RulesSummary;
  const generated = { ...drawing, rules: "", summary, actions: [], outcomes: [] };
  expect(listStartStates(generated, "")).toEqual(["a", "b"]);
});
