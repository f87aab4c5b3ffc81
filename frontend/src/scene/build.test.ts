import { expect, test } from "vitest";
import type { Drawing } from "@/document/types";
import { DEFAULT_LAYERS, type ElementAnnotations, EMPTY_ANNOTATIONS } from "./annotations";
import { buildScene } from "./build";
import { computeEmphasis } from "./figure/emphasis";
import { buildRowDrawing } from "./testScenes";

function getLabelTexts(
  drawing: Drawing,
  annotations: Partial<ElementAnnotations> = {},
  layers = {},
) {
  return buildScene(
    drawing,
    { ...EMPTY_ANNOTATIONS, ...annotations },
    { ...DEFAULT_LAYERS, ...layers },
  ).labels.map(({ lines }) =>
    lines.flatMap(({ spans }) => spans.map((span) => span.text)).join(""),
  );
}

const buildStudyDrawing = (...rewards: string[]) =>
  buildRowDrawing(
    rewards.map((reward) => ({ from: "A", action: "Study", to: "B", probability: 0.5, reward })),
  );

test("probability 1 and reward 0 are not displayed", () => {
  expect(
    getLabelTexts(buildRowDrawing([{ from: "A", to: "B", probability: "1.0", reward: 0 }])),
  ).toEqual([]);
});

test("a reward is displayed once if all outcomes share it, and otherwise on each", () => {
  expect(getLabelTexts(buildStudyDrawing("-2", "−2"))).toEqual(["Study −2", "0.5", "0.5"]);
  expect(getLabelTexts(buildStudyDrawing("3", ""))).toEqual(["Study", "0.5 +3", "0.5"]);
  expect(getLabelTexts(buildStudyDrawing("1.33333331", "1.33333332"))).toEqual([
    "Study",
    "0.5 +1.333…",
    "0.5 +1.333…",
  ]);
});

test("disabled layers omit rewards and probabilities", () => {
  expect(getLabelTexts(buildStudyDrawing("3", ""), {}, { rewards: false })).toEqual([
    "Study",
    "0.5",
    "0.5",
  ]);
  expect(getLabelTexts(buildStudyDrawing("3", ""), {}, { probabilities: false })).toEqual([
    "Study",
    "+3",
  ]);
});

test("an omitted probability is displayed in parentheses and determines the line width", () => {
  const drawing = buildRowDrawing([
    { from: "A", to: "B", probability: "3/4" },
    { from: "A", to: "C" },
  ]);
  const displayValues = [
    { text: "3/4", value: 0.75 },
    { text: "1/4", value: 0.25 },
  ];
  const probabilities = new Map(
    displayValues.map((displayValue, i) => [drawing.outcomes[i]?.id ?? "", displayValue]),
  );
  expect(getLabelTexts(drawing, { probabilities })).toEqual(["3/4", "(1/4)"]);
  const { arrows } = buildScene(drawing, { ...EMPTY_ANNOTATIONS, probabilities }, DEFAULT_LAYERS);
  expect(arrows.map((arrow) => arrow.width)).toEqual([2.5, 1.5]);
});

test.each([
  [[-4, 2, Infinity], false, [-1, 0.5, 1]],
  [[0, -Infinity, NaN], false, [0, -1, 0]],
  [[-4, 2, Infinity], true, [0, 0, 0]],
])("values %j, stale: %s, are tinted %j", (stateValues, stale, tints) => {
  const drawing = buildRowDrawing([]);
  const values = new Map(
    drawing.states.map(({ id }, i) => [id, { text: "", value: stateValues[i] ?? 0 }]),
  );
  const { states } = buildScene(drawing, { ...EMPTY_ANNOTATIONS, values, stale }, DEFAULT_LAYERS);
  expect(states.map((state) => state.tint)).toEqual(tints);
});

test("every optimal action has status best, unless the result is stale", () => {
  const drawing = buildRowDrawing(
    ["x", "y", "z"].map((action) => ({ from: "A", action, to: "B" })),
  );
  const best = new Set(drawing.actions.slice(1).map(({ id }) => id));
  const getStatuses = (stale: boolean) =>
    buildScene(drawing, { ...EMPTY_ANNOTATIONS, best, stale }, DEFAULT_LAYERS).dots.map(
      (dot) => dot.status,
    );
  expect(getStatuses(false)).toEqual(["worse", "best", "best"]);
  expect(getStatuses(true)).toEqual(["plain", "plain", "plain"]);
});

test("an error on an unnamed action marks all its arrows and displays one message", () => {
  const drawing = buildRowDrawing(["B", "C"].map((to) => ({ from: "A", to, probability: 0.6 })));
  const problems = new Map(drawing.actions.map(({ id }) => [id, "They add up to 1.2."]));
  const scene = buildScene(drawing, { ...EMPTY_ANNOTATIONS, problems }, DEFAULT_LAYERS);
  expect(scene.arrows.map((arrow) => arrow.status)).toEqual(["problem", "problem"]);
  expect(scene.problems.map((problem) => problem.description)).toEqual(["They add up to 1.2."]);
});

test("a message about the leftmost state extends towards the other states", () => {
  const drawing = buildRowDrawing([
    { from: "A", action: "go", to: "B" },
    { from: "A", action: "stay", to: "A", probability: 0.5 },
  ]);
  const message = "In state A, the probabilities of stay add up to 0.5, not 1.";
  const problems = new Map([[drawing.actions[1]?.id ?? "", message]]);
  const scene = buildScene(drawing, { ...EMPTY_ANNOTATIONS, problems }, DEFAULT_LAYERS);
  const overhang = Number(scene.states[0]?.position.x) - Number(scene.problems[0]?.box.x);
  expect(overhang).toBeLessThan(100);
});

test("selecting a state highlights its arrows and dims all but its successors", () => {
  const drawing = buildRowDrawing([
    { from: "A", to: "B" },
    { from: "C", to: "A" },
  ]);
  const scene = buildScene(drawing, EMPTY_ANNOTATIONS, DEFAULT_LAYERS);
  const { getStateEmphasis, getPartEmphasis } = computeEmphasis(
    scene,
    new Set([drawing.states[0]?.id ?? ""]),
  );
  expect(scene.states.map(({ id }) => getStateEmphasis(id))).toEqual([
    "selected",
    "normal",
    "dimmed",
  ]);
  expect(scene.arrows.map((a) => getPartEmphasis(a.id, a.action, a.state))).toEqual([
    "emphasized",
    "dimmed",
  ]);
});
