import { expect, test } from "vitest";
import { snapPoint } from "./snap";

const row = [
  { x: 0, y: 0 },
  { x: 200, y: 0 },
];

test("snapPoint returns the point unchanged when no row or column is within tolerance", () => {
  expect(snapPoint({ x: 90, y: 50 }, row, 8)).toEqual({ position: { x: 90, y: 50 }, guides: [] });
});

test("snapPoint aligns a point with a nearby column and returns a guide", () => {
  const position = { x: 200, y: 300 };
  expect(snapPoint({ x: 195, y: 300 }, row, 8)).toEqual({ position, guides: [[row[1], position]] });
});

test("snapPoint snaps to the even spacing of a row", () => {
  expect(snapPoint({ x: 405, y: 3 }, row, 8).position).toEqual({ x: 400, y: 0 });
  expect(snapPoint({ x: 97, y: -3 }, row, 8).position).toEqual({ x: 100, y: 0 });
});
