import { expect, test } from "vitest";
import { EMPTY_DRAWING } from "@/document/drawing";
import { editorSlice, getDrawing, loadDrawing, setDiscount } from "./editor";
import { closeChildSession, getActiveSession, openChildSession } from "./lifecycle";
import { hasPermission } from "./permissions";
import { createTestSession } from "./testSession";
import { toggleLayer, viewState } from "./view/view";
import { hideValues } from "./visibility";

test("a child session starts as a copy, and its changes never reach its parent", () => {
  const parent = createTestSession();
  loadDrawing(parent, { ...EMPTY_DRAWING, discount: "0.5" });
  viewState.set(parent, { sweep: 2 });
  const [editorState, view] = [editorSlice.get(parent), viewState.get(parent)];

  const child = openChildSession(parent, "present");
  expect([getDrawing(child).discount, viewState.get(child).sweep]).toEqual(["0.5", 2]);
  expect([hasPermission(child, "edit"), hasPermission(parent, "edit")]).toEqual([false, true]);
  expect(getActiveSession(parent)).toBe(child);
  setDiscount(child, "1");
  hideValues(child);
  toggleLayer(child, "q");
  expect(getDrawing(child).discount).toBe("1");

  closeChildSession(parent);
  expect(child.signal.aborted).toBe(true);
  expect(getActiveSession(parent)).toBe(parent);
  expect(editorSlice.get(parent)).toBe(editorState);
  expect(viewState.get(parent)).toBe(view);
});
