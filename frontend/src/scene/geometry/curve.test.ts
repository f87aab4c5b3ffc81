import { expect, test } from "vitest";
import { createBentCurve, createLine, createParabola, evaluateCurve, sliceCurve } from "./curve";
import { clipCurve, createConnector, getDotOutline, getStateOutline } from "./outline";
import { getDistance, ORIGIN } from "./point";

const expectPointNear = (x: number, y: number) => ({
  x: expect.closeTo(x, 0),
  y: expect.closeTo(y, 0),
});

test("a curve through three points is their parabola, and so is a slice of it", () => {
  // y = x² / 100
  const curve = createParabola({ x: -100, y: 100 }, ORIGIN, { x: 100, y: 100 });
  expect(evaluateCurve(curve, 0.75)).toEqual(expectPointNear(50, 25));
  expect(evaluateCurve(sliceCurve(curve, 0.5, 0.9), 0.25)).toEqual(expectPointNear(20, 4));
});

test("a positive bend offset is to the left of the chord", () => {
  expect(evaluateCurve(createBentCurve(ORIGIN, { x: 200, y: 0 }, 30), 0.5)).toEqual(
    expectPointNear(100, -30),
  );
});

test("clipCurve starts on the source outline and ends 2.5 px before the target outline", () => {
  const [from, to] = [getStateOutline(ORIGIN, false), getStateOutline({ x: 300, y: 0 }, true)];
  const { start, end } = clipCurve(createLine(from.position, to.position), from, to);
  expect([start, end]).toEqual([expectPointNear(48, 0), expectPointNear(300 - 44 - 2.5, 0)]);
});

test("clipCurve leaves a visible stem when the state covers most of it", () => {
  const dot = getDotOutline({ x: 70, y: 0 });
  const { start, end } = clipCurve(
    createLine(ORIGIN, dot.position),
    getStateOutline(ORIGIN, false),
    dot,
  );
  expect([start, end]).toEqual([expectPointNear(48, 0), expectPointNear(60.5, 0)]);
});

test("a loop passes through its midpoint and has distinct endpoints", () => {
  const state = getStateOutline(ORIGIN, false);
  const loop = createConnector(ORIGIN, { x: 0, y: -110 }, ORIGIN);
  expect(evaluateCurve(loop, 0.5)).toEqual(expectPointNear(0, -110));
  const { start, end } = clipCurve(loop, state, state);
  expect(getDistance(start, end)).toBeGreaterThan(30);
});
