import { expect, test } from "vitest";
import { fromDocument, type MdpDocument } from "@/document/file";
import { buildCases } from "./cases";
import { resolveStateSets } from "./stateSets";
import { reachabilityViewState } from "./viewState";

const FILE: MdpDocument = {
  format: "mdp",
  version: 1,
  discount: 1,
  states: [{ name: "a" }, { name: "b" }, { name: "end", terminal: true }],
  transitions: [
    { from: "a", action: "left", to: "b" },
    { from: "a", action: "right", to: "end" },
  ],
};
const { defaults } = reachabilityViewState;

test("the default targets are the first label, or else the terminal states", () => {
  expect(resolveStateSets(fromDocument(FILE), defaults).targets).toEqual(["end"]);
  const labelled = fromDocument({ ...FILE, labels: { goal: ["b"], other: ["a"] } });
  expect(resolveStateSets(labelled, defaults).targets).toEqual(["b"]);
});

test("a deleted state is dropped, and no case remains without a target", () => {
  const view = { ...defaults, targets: ["deleted"], avoided: ["b", "deleted"] };
  expect(resolveStateSets(fromDocument(FILE), view)).toEqual({ targets: [], avoided: ["b"] });
  expect(buildCases(fromDocument(FILE), view)).toEqual([]);
});

test.each([
  ["probability", "min", "max", "At best"],
  ["steps", "max", "min", "At best"],
  ["reward", "max", "max", "At most"],
  ["reward", "min", "min", "At least"],
] as const)(
  "the best %s under the objective %s is its %s",
  (measure, objective, optimum, heading) => {
    const [, best] = buildCases(fromDocument({ ...FILE, objective }), { ...defaults, measure });
    expect(best).toMatchObject({ heading, property: { optimum } });
  },
);
