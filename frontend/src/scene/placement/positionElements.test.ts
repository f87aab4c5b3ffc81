import { expect, test } from "vitest";
import { fromDocument } from "@/document/file";
import type { Drawing, Point } from "@/document/types";
import { DEFAULT_LAYERS, EMPTY_ANNOTATIONS } from "../annotations";
import { buildScene } from "../build";
import { clampToBox, getCenter } from "../geometry/box";
import { evaluateCurve } from "../geometry/curve";
import { getDistance } from "../geometry/point";
import { buildRowDrawing } from "../testScenes";
import type { Scene } from "../types";

const buildTestScene = (drawing: Drawing, previous?: Scene) =>
  buildScene(drawing, EMPTY_ANNOTATIONS, DEFAULT_LAYERS, previous);

const moveState = (drawing: Drawing, name: string, position: Point): Drawing => ({
  ...drawing,
  states: drawing.states.map((state) => (state.name === name ? { ...state, position } : state)),
});

const DENSE_DRAWING = buildRowDrawing([
  { from: "A", action: "try", to: "B", probability: 0.8, reward: 2 },
  { from: "A", action: "try", to: "A" },
  { from: "A", action: "wait", to: "A" },
  { from: "B", action: "back", to: "A" },
  { from: "B", action: "on", to: "C" },
]);

test("a single edge is straight, and opposite edges bend clockwise", () => {
  const pairs = ["AB", "BC", "CB"].map(([from = "", to = ""]) => ({ from, to }));
  const heights = buildTestScene(buildRowDrawing(pairs)).arrows.map((arrow) =>
    Math.round(arrow.middle.y),
  );
  expect(heights).toEqual([0, -28, 28]);
});

test("an edge bends around an obstructing state, and straightens when it moves away", () => {
  let drawing = buildRowDrawing([{ from: "A", to: "C" }]);
  let scene = buildTestScene(drawing);
  for (let y = 0; y <= 150; y += 5) {
    drawing = moveState(drawing, "B", { x: 300, y });
    scene = buildTestScene(drawing, scene);
    const points = scene.arrows.flatMap(({ curve }) =>
      [0.45, 0.5, 0.55].map((t) => evaluateCurve(curve, t)),
    );
    expect(Math.min(...points.map((point) => getDistance(point, { x: 300, y })))).toBeGreaterThan(
      48,
    );
  }
  expect(scene.arrows[0]?.middle.y).toBeCloseTo(0);
});

test("manual positions, bends and label offsets are preserved", () => {
  const scene = buildTestScene(
    buildRowDrawing([{ from: "A", action: "go", to: "B" }], {
      actions: { A: { go: { at: { x: 100, y: 100 }, labelOffset: { x: 0, y: 90 } } } },
      transitions: { 0: { bend: { x: 10, y: 40 } } },
    }),
  );
  expect(scene.dots[0]?.position).toEqual({ x: 100, y: 100 });
  expect(getDistance(scene.arrows[0]?.middle ?? { x: 0, y: 0 }, { x: 210, y: 90 })).toBeCloseTo(0);
  expect(scene.labels.map(({ box }) => getCenter(box).y)).toEqual([190]);
  expect(scene.labels[0]?.leader).toBeDefined();
});

test("label boxes are unchanged when solver results are added", () => {
  const layers = { ...DEFAULT_LAYERS, q: true, policy: true };
  const buildDisplayValues = (text: string, elements: readonly { id: string }[]) =>
    new Map(elements.map(({ id }) => [id, { text, value: 0.2 }]));
  const annotations = {
    ...EMPTY_ANNOTATIONS,
    q: buildDisplayValues("−12345.67", DENSE_DRAWING.actions),
    policy: buildDisplayValues("1/2", DENSE_DRAWING.actions),
    probabilities: buildDisplayValues("1/5", DENSE_DRAWING.outcomes),
  };
  const before = buildScene(DENSE_DRAWING, EMPTY_ANNOTATIONS, layers);
  const after = buildScene(DENSE_DRAWING, annotations, layers, before);
  expect(after.labels.map(({ box }) => box)).toEqual(before.labels.map(({ box }) => box));
});

test("1 px pointer jitter does not make labels oscillate", () => {
  let scene = buildTestScene(DENSE_DRAWING);
  for (let y = 0; y < 400; y += 4) {
    const applyJitter = (jitter: number) => {
      scene = buildTestScene(
        moveState(DENSE_DRAWING, "B", { x: 300 - y / 2, y: y + jitter }),
        scene,
      );
      return scene.labels.map(({ box }) => box);
    };
    for (const jitter of [0, 1]) applyJitter(jitter);
    const [down, up] = [applyJitter(0), applyJitter(1)];
    expect(Math.max(...down.map((box, i) => getDistance(box, up[i] ?? box)))).toBeLessThan(5);
  }
});

test("elements far from a drag keep their object identity", () => {
  const before = buildTestScene(DENSE_DRAWING);
  const after = buildTestScene(moveState(DENSE_DRAWING, "C", { x: 610, y: 10 }), before);
  const isReused = after.arrows.map((arrow, index) => arrow === before.arrows[index]);
  expect(isReused).toEqual([true, true, true, true, false]);
});

test.each([300, 1e9])("bounds are finite with a coincident or distant state at x = %d", (x) => {
  const { bounds } = buildTestScene(moveState(DENSE_DRAWING, "A", { x, y: 0 }));
  expect(Object.values(bounds).every(Number.isFinite)).toBe(true);
});

test.each([4, 5, 6])(
  "in a complete graph of %d states, each label is nearest its own arrow or has a leader",
  (stateCount) => {
    const names = Array.from({ length: stateCount }, (_, index) => `s${index}`);
    const positions = names.map((name, index) => {
      const angle = (2 * Math.PI * index) / stateCount;
      return [name, { x: 300 * Math.cos(angle), y: 260 * Math.sin(angle) }];
    });
    const { labels, arrows } = buildTestScene(
      fromDocument({
        format: "mdp",
        version: 1,
        discount: 0.9,
        states: names.map((name) => ({ name })),
        transitions: names.flatMap((from) =>
          names.map((to) => ({ from, to, probability: "0.25", reward: 10 })),
        ),
        layout: { states: Object.fromEntries(positions) },
      }),
    );
    const misplacedLabels = labels.filter(({ id, box, leader }) => {
      const measureGap = ({ curve }: (typeof arrows)[number]) =>
        Math.min(
          ...Array.from({ length: 200 }, (_, index) => {
            const point = evaluateCurve(curve, index / 199);
            return getDistance(point, clampToBox(box, point));
          }),
        );
      return !leader && arrows.toSorted((a, b) => measureGap(a) - measureGap(b))[0]?.id !== id;
    });
    expect(labels).toHaveLength(stateCount ** 2);
    expect(misplacedLabels).toEqual([]);
  },
);
