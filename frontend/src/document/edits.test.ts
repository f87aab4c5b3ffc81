import { describe, expect, test } from "vitest";
import { fromDocument, toDocument } from "./file";
import { moveStateToIndex, sortStatesByName, sortStatesByPosition } from "./order";
import { setDeterministicPolicy, setUniformPolicy } from "./policy";
import { alignStates, distributeStates, moveElements } from "./positions";
import { removeElements } from "./remove";
import { extractSubgraph, insertSubgraph } from "./subgraph";
import { buildDrawing, formatTransitions, getElementId } from "./testDrawings";
import { reconnectHead, reconnectTail } from "./transitions";
import type { Drawing } from "./types";

const getIdSet = (drawing: Drawing, ...keys: (string | number)[]) =>
  new Set(keys.map((key) => getElementId(drawing, key)));
const getStateNames = (drawing: Drawing) => drawing.states.map(({ name }) => name);
const buildStates = (...names: string[]) =>
  buildDrawing([], { states: names.map((name) => ({ name })) });

describe("removeElements", () => {
  const rows = ["A x B", "A y C", "A z A", "B x C"];
  const getPolicyAfterRemoval = (weights: Record<string, string>) => {
    const drawing = buildDrawing(rows, { policy: { A: weights } });
    return toDocument(removeElements(drawing, getIdSet(drawing, "B"))).policy;
  };

  test("cascades from a state to its transitions and to actions left without outcomes", () => {
    const drawing = buildDrawing(rows);
    const remaining = removeElements(drawing, getIdSet(drawing, "B"));
    expect(formatTransitions(remaining)).toEqual(["A y C", "A z A"]);
    expect(remaining.actions.map(({ name }) => name)).toEqual(["y", "z"]);
  });

  test("normalizes the remaining policy weights", () => {
    expect(getPolicyAfterRemoval({ x: "0.3", y: "0.7" })).toEqual({ A: { y: "1" } });
    expect(getPolicyAfterRemoval({ x: "0", y: "0.7", z: "0.3" })).toEqual({
      A: { y: "0.7", z: "0.3" },
    });
    expect(getPolicyAfterRemoval({ x: "1/4", y: "50%", z: "0,25" })).toEqual({
      A: { y: "2/3", z: "1/3" },
    });
    expect(getPolicyAfterRemoval({ x: "1" })).toBeUndefined();
  });
});

describe("reconnecting", () => {
  const drawing = buildDrawing(["A go B 0.5 +1", "A go C 0.5 +1", "B stay B 1"]);
  const reconnectTailTo = (key: string | number, to: string) =>
    formatTransitions(
      reconnectTail(drawing, getElementId(drawing, key), getElementId(drawing, to)),
    );

  test("reconnectHead preserves the probability and reward", () => {
    const reconnected = reconnectHead(
      drawing,
      getElementId(drawing, 0),
      getElementId(drawing, "A"),
    );
    expect(formatTransitions(reconnected)[0]).toBe("A go A 0.5 +1");
  });

  test("reconnectTail moves an outcome to another action and clears a probability of 1", () => {
    expect(reconnectTailTo(1, "stay")).toEqual(["A go B 0.5 +1", "B stay C 0.5 +1", "B stay B"]);
  });

  test("an action moves to another state with all its outcomes", () => {
    expect(reconnectTailTo("go", "C")).toEqual(["C go B 0.5 +1", "C go C 0.5 +1", "B stay B 1"]);
  });
});

describe("copying", () => {
  const duplicateElements = (drawing: Drawing, ...keys: string[]) =>
    insertSubgraph(
      drawing,
      fromDocument(toDocument(extractSubgraph(drawing, getIdSet(drawing, ...keys)))),
    );

  test("includes only transitions between the copied states", () => {
    const rows = ["A go B _ -1", "B go C"];
    expect(formatTransitions(duplicateElements(buildDrawing(rows), "A", "B"))).toEqual([
      ...rows,
      "A 2 go B 2 _ -1",
    ]);
  });

  test("increments the numeric suffix of duplicate names", () => {
    const all = ["s1", "s2", "s_9", "x_{3}"];
    expect(getStateNames(duplicateElements(buildStates(...all), ...all)).slice(4)).toEqual([
      "s3",
      "s4",
      "s_{10}",
      "x_{4}",
    ]);
  });
});

describe("positions and order", () => {
  const drawing = buildDrawing(["A go B"], {
    layout: {
      states: { A: { x: 400, y: 0 }, B: { x: 0, y: 30 }, C: { x: 100, y: 300 } },
      actions: { A: { go: { at: { x: 200, y: 90 } } } },
    },
  });
  const all = getIdSet(drawing, "A", "B", "C");

  test("a manually positioned dot moves by the mean offset of its endpoints", () => {
    const getDotXAfterMove = (...keys: string[]) =>
      moveElements(drawing, getIdSet(drawing, ...keys), { x: 100, y: 0 }).actions[0]?.position?.x;
    expect([getDotXAfterMove("C"), getDotXAfterMove("A"), getDotXAfterMove("A", "B")]).toEqual([
      200, 250, 300,
    ]);
  });

  test("states are aligned and evenly distributed", () => {
    expect(alignStates(drawing, all, "y").states.map(({ position }) => position?.y)).toEqual([
      110, 110, 110,
    ]);
    expect(distributeStates(drawing, all).states.map(({ position }) => position?.x)).toEqual([
      400, 0, 200,
    ]);
  });

  test("states are reordered by index, by position and by name", () => {
    expect(getStateNames(moveStateToIndex(drawing, getElementId(drawing, "C"), 1))).toEqual([
      "A",
      "C",
      "B",
    ]);
    expect(getStateNames(sortStatesByPosition(drawing))).toEqual(["B", "A", "C"]);
    expect(getStateNames(sortStatesByName(buildStates("s_{10}", "s_9", "End")))).toEqual([
      "End",
      "s_9",
      "s_{10}",
    ]);
  });
});

test("setting a state's policy replaces an invalid entry", () => {
  const drawing = buildDrawing(["A go B", "A stay A"], { policy: { A: { fly: 1 } } });
  expect(toDocument(setDeterministicPolicy(drawing, getIdSet(drawing, "go"))).policy).toEqual({
    A: { go: "1" },
  });
  expect(toDocument(setUniformPolicy(drawing)).policy).toBeUndefined();
});
