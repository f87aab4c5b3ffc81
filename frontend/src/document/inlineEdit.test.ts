import { describe, expect, test } from "vitest";
import { createId, getAllIds } from "./drawing";
import { toDocument } from "./file";
import {
  applyLabel,
  createInlineEdit,
  getInitialLabel,
  getLabelFields,
  getPrimaryField,
  type InlineEdit,
  readField,
} from "./inlineEdit";
import { buildDrawing, formatTransitions, getElementId } from "./testDrawings";
import { addOutcome, isUnfinished } from "./transitions";
import type { Drawing } from "./types";

/** Types `text` over the primary field, and takes its first reading. */
function applyOrThrow(drawing: Drawing, target: InlineEdit, text: string): Drawing {
  const [reading] = readField(drawing, target, getPrimaryField(target), text);
  const result = applyLabel(drawing, target, { ...getInitialLabel(drawing, target), ...reading });
  if ("error" in result) throw new Error(result.error);
  return result.drawing;
}

function editLabel(drawing: Drawing, key: string | number, text: string): Drawing {
  return applyOrThrow(drawing, createInlineEdit(drawing, getElementId(drawing, key)), text);
}

/** Adds an outcome from A to C in action `name`, then applies the label `text`. */
function drawOutcome(
  rows: string[],
  kind: InlineEdit["kind"],
  name: string,
  text: string,
): string[] {
  const drawing = buildDrawing(rows);
  const outcome = { id: createId(), to: getElementId(drawing, "C") };
  const connected = addOutcome(drawing, getElementId(drawing, "A"), name, outcome);
  return formatTransitions(applyOrThrow(connected, { kind, id: outcome.id }, text));
}

describe("a new connection", () => {
  test.each<[string[], string, string, string[]]>([
    [[], "", "", ["A _ C"]],
    [[], "", "Study -2", ["A Study C _ -2"]],
    [["A _ B 0.7 +5"], "", "0.3", ["A _ B 0.7 +5", "A _ C 0.3"]],
    [["A _ B 0.7"], "", "go", ["A _ B 0.7", "A go C"]],
    [["A go B"], "a1", "", ["A go B", "A a1 C"]],
    [["A go B"], "a1", "0.3", ["A go B", "A _ C 0.3"]],
    [["A Pub B 0.2 +1"], "a1", "Pub 0.8", ["A Pub B 0.2 +1", "A Pub C 0.8 +1"]],
    [["A Pub B 0.2 +1"], "a1", "Pub +3", ["A Pub B 0.2 +1", "A Pub C _ +3"]],
    [["A go B 0.2 +2"], "go", "0.8", ["A go B 0.2 +2", "A go C 0.8 +2"]],
    [["A go B 0.2 +2"], "go", "wait", ["A go B 0.2 +2", "A wait C"]],
    [["A go B 1"], "a1", "go", ["A go B", "A go C"]],
    [["A _ B 1"], "", "stay", ["A _ B 1", "A stay C"]],
  ])("with transitions %j, initial action %j and label %j", (rows, name, text, expected) => {
    expect(drawOutcome(rows, "new-connection", name, text)).toEqual(expected);
  });
});

describe("a new outcome", () => {
  test.each<[string[], string, string[]]>([
    [["A go B 1 -2"], "", ["A go B _ -2", "A go C _ -2"]],
    [["A go B 100%"], "0.2", ["A go B", "A go C 0.2"]],
    [["A go B 1"], "1", ["A go B 1", "A go C 1"]],
    [["A go B _ -2"], "1/3 +1", ["A go B _ -2", "A go C 1/3 +1"]],
    [["A go B _ -2", "A go A _ +9"], "", ["A go B _ -2", "A go A _ +9", "A go C _ -2"]],
    [["A go B _ -2"], "stay", ["A go B _ -2", "A stay C"]],
  ])("with transitions %j and label %j", (rows, text, expected) => {
    expect(drawOutcome(rows, "new-outcome", "go", text)).toEqual(expected);
  });
});

test("with the Action tool, a probability keeps the action", () => {
  expect(drawOutcome([], "new-action", "a1", "0.5")).toEqual(["A a1 C 0.5"]);
});

describe("editing a label", () => {
  const pub = buildDrawing(["A Pub B 0.2 1", "A Pub C _ 1", "A go C"], {
    policy: { A: { Pub: 1 } },
  });

  test("an action's reward sets all its outcomes", () => {
    expect(formatTransitions(editLabel(pub, "Pub", "Pub -3"))).toEqual([
      "A Pub B 0.2 -3",
      "A Pub C _ -3",
      "A go C",
    ]);
  });

  test("an outcome's reward survives renaming its action and retyping its probability", () => {
    const edited = editLabel(editLabel(pub, 0, "0.2 +5"), "Pub", "Bar");
    expect(formatTransitions(edited).slice(0, 2)).toEqual(["A Bar B 0.2 +5", "A Bar C _ 1"]);
    expect(formatTransitions(editLabel(edited, 0, "0.3"))[0]).toBe("A Bar B 0.3 +5");
  });

  test("renaming updates the policy's keys", () => {
    const renamed = editLabel(editLabel(pub, "Pub", "Bar +1"), "A", "Home +10");
    expect(toDocument(renamed).policy).toEqual({ Home: { Bar: "1" } });
    expect(toDocument(renamed).states[0]).toEqual({ name: "Home", reward: "+10" });
  });

  test("rejects a duplicate name", () => {
    expect(() => editLabel(pub, "A", "B")).toThrow("There is already a state called “B”.");
    expect(() => editLabel(pub, "Pub", "go")).toThrow("State A already has an action called “go”.");
  });

  test("committing the initial text is a no-op, even for ambiguous names and invalid numbers", () => {
    const unusual = buildDrawing([], {
      states: [{ name: "-1", reward: 3 }, { name: "x +2", reward: "a lot" }, { name: "-1" }],
      transitions: [
        { from: "-1", action: "bet 0.5", to: "x +2", probability: 1, reward: 0 },
        { from: "-1", action: "move -1", to: "-1", probability: "one half", reward: "2" },
        { from: "-1", action: "move -1", to: "-1", probability: -0.5 },
      ],
    });
    for (const id of getAllIds(unusual)) {
      const inlineEdit = createInlineEdit(unusual, id);
      const label = getInitialLabel(unusual, inlineEdit);
      for (const field of getLabelFields(unusual, inlineEdit)) {
        expect(readField(unusual, inlineEdit, field, label[field])).toEqual([
          { [field]: label[field] },
        ]);
      }
      expect(applyOrThrow(unusual, inlineEdit, label[getPrimaryField(inlineEdit)])).toBe(unusual);
    }
  });

  test("a name that the shorthand would split is asked about when it is edited", () => {
    const drawing = buildDrawing([], { transitions: [{ from: "A", action: "bet 0.5", to: "B" }] });
    const target = createInlineEdit(drawing, getElementId(drawing, "bet 0.5"));
    expect(readField(drawing, target, "name", "bet 0.6")).toEqual([
      { name: "bet", probability: "0.6" },
      { name: "bet 0.6" },
    ]);
  });
});

test.each<[string[], boolean]>([
  [["0.2"], true],
  [["0.5", "0.49"], true],
  [["p"], true],
  [["0.2", "_"], false],
  [["0.7", "0.7"], false],
  [["2"], false],
  [["p", "1-p"], false],
  [["0.33", "0.33", "0.33"], false],
])("isUnfinished for the probabilities %j is %j", (probabilities, expected) => {
  const drawing = buildDrawing(probabilities.map((probability) => `A go B ${probability}`));
  expect(isUnfinished(drawing, getElementId(drawing, "go"))).toBe(expected);
});
