import { expect, test } from "vitest";
import { type MdpDocument, toDocument } from "./file";
import { reapplyViewerEdits, reconcileIds } from "./reconcile";
import { buildDrawing, getElementId } from "./testDrawings";

const ROWS = ["A left B", "A right C", "B up A", "B down C"];
const original = buildDrawing(ROWS);

function applyOwnerUpdate(
  viewerFields: Partial<MdpDocument>,
  rows: string[],
  next: Partial<MdpDocument>,
) {
  const viewerDrawing = reconcileIds(original, buildDrawing(ROWS, viewerFields));
  return toDocument(
    reapplyViewerEdits(original, viewerDrawing, reconcileIds(original, buildDrawing(rows, next))),
  );
}

test("reconcileIds preserves the ids of matching elements", () => {
  const next = reconcileIds(original, buildDrawing(["B down C"]));
  expect(getElementId(next, "down")).toBe(getElementId(original, "down"));
  expect(getElementId(next, 0)).toBe(getElementId(original, 3));
});

test("viewer edits override only the fields that the viewer changed", () => {
  const owner = { discount: "0.9", policy: { A: { right: "1" }, B: { up: "1" } } };
  expect(applyOwnerUpdate({ discount: "0.5" }, ROWS, owner)).toMatchObject({
    ...owner,
    discount: "0.5",
  });
  const { discount, policy } = applyOwnerUpdate({ policy: { A: { left: "1" } } }, ROWS, owner);
  expect([discount, policy]).toEqual(["0.9", { A: { left: "1" }, B: { up: "1" } }]);
});

test("a viewer policy that uses a removed action reverts to the owner's", () => {
  const viewerFields = { policy: { A: { left: "1/4", right: "3/4" } } };
  expect(applyOwnerUpdate(viewerFields, ROWS.slice(1), {}).policy).toBeUndefined();
});
