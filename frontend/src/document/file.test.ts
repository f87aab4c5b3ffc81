import { expect, test } from "vitest";
import { fromDocument, type MdpDocument, toDocument } from "./file";
import { editState } from "./states";
import { buildDrawing, getElementId } from "./testDrawings";

const BASE: MdpDocument = {
  format: "mdp",
  version: 1,
  discount: "0.9",
  states: [{ name: "A" }, { name: "B" }],
  transitions: [{ from: "A", action: "go", to: "B" }],
  layout: {},
};

const at = { x: 1, y: 2 };

test.each<[string, object]>([
  ["the title, description and objective", { title: "T", description: "D", objective: "min" }],
  [
    "state flags and rewards",
    {
      states: [
        { name: "A", start: true },
        { name: "B", reward: "1/3", terminal: true },
      ],
    },
  ],
  [
    "start probabilities",
    {
      states: [
        { name: "A", start: "0" },
        { name: "B", start: "99%" },
      ],
    },
  ],
  ["transitions between unknown states", { transitions: [{ from: "X", to: "Y" }] }],
  ["duplicate names", { states: [{ name: "A" }, { name: "A", reward: "2" }, { name: "B" }] }],
  ["a policy with an unknown action", { policy: { A: { go: "0.5", fly: "0.5" } } }],
  ["a policy for an unknown state", { policy: { X: { go: "1" } } }],
  ["an empty policy entry", { policy: { A: {} } }],
  ["keys that the editor does not interpret", { grid: { rows: 3 }, exercise: ["v_pi"] }],
  ["invalid numbers", { discount: "", transitions: [{ from: "A", to: "B", probability: "half" }] }],
  [
    "interleaved actions",
    { transitions: ["a", "b", "a"].map((action) => ({ from: "A", action, to: "B" })) },
  ],
  [
    "the layout",
    {
      layout: {
        states: { A: at },
        actions: { A: { go: { at, labelOffset: at } } },
        transitions: { 0: { bend: at } },
        notes: [{ text: "Hello", at }],
      },
    },
  ],
  [
    "Object.prototype property names",
    JSON.parse(`{
      "states": [{"name": "__proto__"}, {"name": "constructor"}],
      "transitions": [{"from": "__proto__", "action": "__proto__", "to": "constructor"}],
      "policy": {"__proto__": {"__proto__": "1"}},
      "layout": {"states": {"__proto__": {"x": 1, "y": 2}}}
    }`),
  ],
])("a round trip preserves %s", (_, fields) => {
  const document = { ...BASE, ...fields };
  const saved = JSON.stringify(toDocument(fromDocument(document)));
  expect(JSON.parse(saved)).toEqual(document);
});

test("numbers become strings, including zero, and an empty string differs from an omitted field", () => {
  const transitions = [0, 1e-7, ""].map((probability) => ({ from: "A", to: "B", probability }));
  const saved = toDocument(fromDocument({ ...BASE, transitions }));
  expect(saved.transitions.map(({ probability }) => probability)).toEqual(["0", "1e-7", " "]);
});

test("a malformed layout is discarded", () => {
  const layout = { states: { A: { x: "1", y: 2 }, B: null }, actions: 3, notes: [null, "x"] };
  expect(toDocument(fromDocument({ ...BASE, layout })).layout).toEqual({});
});

test("editing an undeclared state declares it", () => {
  const drawing = buildDrawing(["A go X"]);
  const edited = toDocument(editState(drawing, getElementId(drawing, "X"), {}));
  expect(edited.states.map(({ name }) => name)).toEqual(["A", "B", "C", "X"]);
});
