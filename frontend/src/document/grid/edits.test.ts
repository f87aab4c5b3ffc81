import { expect, test } from "vitest";
import type { GridSpec } from "../types";
import { paintCells, resizeGrid, setCellReward, setJump } from "./edits";
import { getStateName, parseAddress } from "./spec";

const SPEC: GridSpec = {
  map: ["S.G", "..."],
  jumps: { r1c2: { to: "r2c3", reward: 5 } },
  cell_rewards: { r1c3: 7 },
};

test("paintCells moves the start to the last cell of the stroke", () => {
  expect(paintCells(SPEC, ["r2c1", "r2c2"].map(parseAddress), "start").map).toEqual(["..G", ".S."]);
});

test.each([
  ["r1c2", "goal", false],
  ["r1c2", "penalty", true],
  ["r2c3", "goal", true],
  ["r2c3", "wall", false],
  ["r2c3", "floor", false],
] as const)("paintCells on %s with kind %s preserves the jump: %s", (address, kind, keepsJump) => {
  expect(paintCells(SPEC, [parseAddress(address)], kind).jumps).toEqual(
    keepsJump ? SPEC.jumps : undefined,
  );
});

test("a cell reward is removed when the cell's kind changes or the reward is cleared", () => {
  expect(paintCells(SPEC, [parseAddress("r1c3")], "goal").cell_rewards).toEqual({ r1c3: 7 });
  expect(paintCells(SPEC, [parseAddress("r1c3")], "pit").cell_rewards).toBeUndefined();
  expect(setCellReward(SPEC, parseAddress("r1c3"), "").cell_rewards).toBeUndefined();
});

test("resizeGrid keeps the top-left cells and removes out-of-bounds jumps and rewards", () => {
  expect(resizeGrid(SPEC, 3, 2)).toEqual({ map: ["S.", "..", ".."] });
});

test("setJump preserves the reward when the target changes", () => {
  const { jumps } = setJump(SPEC, parseAddress("r1c2"), parseAddress("r1c1"));
  expect(jumps).toEqual({ r1c2: { to: "r1c1", reward: 5 } });
});

test("getStateName matches the solver's state names in each naming scheme", () => {
  const names = (["row_column", "x_y", "index"] as const).map((scheme) =>
    getStateName({ ...SPEC, names: scheme }, parseAddress("r2c3")),
  );
  expect(names).toEqual(["r2c3", "(3,1)", "5"]);
});
