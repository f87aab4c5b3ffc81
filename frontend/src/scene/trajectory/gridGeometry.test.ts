import { expect, test } from "vitest";
import { createGridGeometry } from "./gridGeometry";

// Cells are 140 units wide, and the token is offset by 112 from a cell's top left corner.
const { buildPaths } = createGridGeometry({ map: ["...", "SCG"] });
const getTrailPath = (state: string, action: string, to: string) =>
  buildPaths({ state, action, to })?.trailPath;

test("a slipped transition is a straight line to the resulting cell", () => {
  expect(getTrailPath("r1c1", "down", "r1c2")).toBe("M112,112L252,112");
});

test("a transition blocked by the boundary returns to its starting point", () => {
  expect(getTrailPath("r1c1", "up", "r1c1")).toBe("M112,112L112,84L112,112");
});

test("a transition into the cliff passes through the cliff cell", () => {
  expect(getTrailPath("r1c2", "down", "r2c1")).toMatch(/^M252,112L252,252L.* 112,252$/);
});

test("a transition from a cell that is not a state has no path", () => {
  expect(getTrailPath("r2c2", "up", "r1c2")).toBeUndefined();
});
