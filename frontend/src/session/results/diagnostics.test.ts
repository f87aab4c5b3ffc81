import { expect, test } from "vitest";
import type { Diagnostic } from "@/api/types";
import { fromDocument, toDocument } from "@/document/file";
import { applyFix, findDiagnosticTargets } from "./diagnostics";

const drawing = fromDocument({
  format: "mdp",
  version: 1,
  discount: "0,900",
  states: [{ name: "A" }, { name: "__proto__" }],
  transitions: [
    { from: "A", action: "go", to: "A" },
    { from: "__proto__", to: "A" },
    { from: "__proto__", to: "__proto__" },
  ],
});
const { states, actions, outcomes } = drawing;

test.each<[Partial<Diagnostic>, { id: string }[]]>([
  [{ path: ["transitions", 2, "reward"], states: ["__proto__"] }, outcomes.slice(2)],
  [{ path: ["transitions", 0], states: ["A"], action: "go" }, actions.slice(0, 1)],
  [{ path: ["transitions", 1], states: ["__proto__"], action: "" }, outcomes.slice(1)],
  [{ path: ["policy", "A"], states: ["A"] }, states.slice(0, 1)],
  [{ path: ["discount"] }, []],
])("finds the elements of a diagnostic at %j", (location, expected) => {
  const diagnostic = { code: "", message: "", states: [], path: [], ...location };
  expect(findDiagnosticTargets(drawing, diagnostic)).toEqual(expected.map(({ id }) => id));
});

test("applyFix sets the value at each path", () => {
  const changes = [
    { path: ["discount"], value: "0.9" },
    { path: ["states", 1, "reward"], value: "1500" },
    { path: ["transitions", 2, "probability"], value: "1/3" },
    { path: ["policy", "A", "go"], value: "1" },
  ];
  expect(toDocument(applyFix(drawing, { label: "", changes }))).toMatchObject({
    discount: "0.9",
    states: [{}, { reward: "1500" }],
    transitions: [{}, {}, { probability: "1/3" }],
    policy: { A: { go: "1" } },
  });
});

test("applyFix sets a final reward and a fitted initial value", () => {
  const changes = [
    { path: ["horizon", "final_rewards", "A"], value: "1.000" },
    { path: ["fitting", "initial", "A"], value: "1000" },
  ];
  expect(toDocument(applyFix(drawing, { label: "", changes }))).toMatchObject({
    horizon: { final_rewards: { A: "1.000" } },
    fitting: { initial: { A: "1000" } },
  });
});
