import { expect, test } from "vitest";
import { fromDocument, toDocument } from "@/document/file";
import type { Drawing } from "@/document/types";
import { addEntries, offsetNewPositions, replaceEntries, setTransitionField } from "./edits";
import {
  BLANK_ENTRY,
  buildTransitionRows,
  createRowMatcher,
  formatTsv,
  type TransitionEntry,
} from "./rows";

const DRAWING = fromDocument({
  format: "mdp",
  version: 1,
  discount: 0.9,
  states: [{ name: "A", start: true }, { name: "B" }, { name: "end", terminal: true }],
  transitions: [
    { from: "A", action: "go", to: "B", probability: 0.5 },
    { from: "A", action: "go", to: "end", probability: 0.5 },
  ],
  layout: { states: { A: { x: 0, y: 0 }, B: { x: 300, y: 0 }, end: { x: 600, y: 0 } } },
});

const createEntry = (from: string, action: string, to: string) => ({
  ...BLANK_ENTRY,
  from,
  action,
  to,
});
const getStateNames = ({ states }: Drawing) => states.map(({ name }) => name);
const formatRows = (drawing: Drawing) =>
  buildTransitionRows(drawing).map(({ from, action, to }) => `${from} ${action} ${to}`);
const setCell = (rowIndex: number, field: keyof TransitionEntry, text: string) =>
  setTransitionField(DRAWING, DRAWING.outcomes[rowIndex]?.id ?? "", field, text);

test("setTransitionField changes only the edited row", () => {
  expect(formatRows(setCell(1, "action", "quit"))).toEqual(["A go B", "A quit end"]);
  expect(formatRows(setCell(1, "from", "B"))).toEqual(["A go B", "B go end"]);
});

test("setTransitionField replaces an unreferenced state unless it is a start or terminal state", () => {
  expect(setCell(0, "to", "C").states.at(-1)).toMatchObject({
    name: "C",
    position: { x: 300, y: 0 },
  });
  expect(getStateNames(setCell(0, "to", "C"))).toEqual(["A", "end", "C"]);
  expect(getStateNames(setCell(1, "to", "C"))).toEqual(["A", "B", "end", "C"]);
});

test("addEntries reuses existing states and actions by name", () => {
  const extendedDrawing = addEntries(DRAWING, [
    createEntry("A", "go", "__proto__"),
    createEntry("__proto__", "", "A"),
  ]);
  expect(getStateNames(extendedDrawing)).toEqual(["A", "B", "end", "__proto__"]);
  expect(extendedDrawing.actions.map(({ name }) => name)).toEqual(["go", ""]);
  const positions = new Map(getStateNames(extendedDrawing).map((name) => [name, { x: 0, y: 40 }]));
  expect([...offsetNewPositions(extendedDrawing.states, positions)]).toEqual([
    ["__proto__", { x: 920, y: 40 }],
  ]);
});

test("replaceEntries preserves the start and terminal flags of referenced states", () => {
  expect(toDocument(replaceEntries(DRAWING, [createEntry("A", "", "end")]))).toMatchObject({
    states: [
      { name: "A", start: true },
      { name: "end", terminal: true },
    ],
    transitions: [{ from: "A", to: "end" }],
  });
});

test.each([
  ["", true],
  ["STAKE", true],
  ["from:5", false],
  ["from: 50 action:stake 5", true],
  ["stake to:55", true],
  ["stake to:5", false],
  ["to:", true],
])("createRowMatcher(%j) returns %s for the sample row", (filter, expected) => {
  expect(createRowMatcher(filter)(createEntry("50", "Stake 5", "55"))).toBe(expected);
});

test("formatTsv escapes formulas and quotes, but not negative numbers", () => {
  expect(formatTsv([["=1+1", 'a "b"', "-2"]])).toBe(' =1+1\t"a ""b"""\t-2\n');
});
