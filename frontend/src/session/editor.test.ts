import { beforeEach, expect, test } from "vitest";
import { removeElements } from "@/document/remove";
import { buildDrawing, getElementId } from "@/document/testDrawings";
import type { Drawing } from "@/document/types";
import {
  applyEdit,
  cancelGesture,
  commitGesture,
  editorSlice,
  loadDrawing,
  previewEdit,
  redo,
  setSelection,
  undo,
} from "./editor";
import { createTestSession } from "./testSession";

const session = createTestSession();

const setTitle = (title: string) => (drawing: Drawing) => ({ ...drawing, title });

/** Undoes every edit, and returns the current title followed by the title after each undo. */
function collectUndoTitles(): string[] {
  const { drawing, undoStack } = editorSlice.get(session);
  undo(session);
  return [drawing.title, ...(undoStack.length > 0 ? collectUndoTitles() : [])];
}

beforeEach(() => loadDrawing(session, buildDrawing([])));

test("a committed gesture adds one undo step, and a cancelled or empty one adds none", () => {
  previewEdit(session, setTitle("a"));
  previewEdit(session, setTitle("b"));
  commitGesture(session);
  previewEdit(session, setTitle("c"));
  cancelGesture(session);
  previewEdit(session, (drawing) => drawing);
  commitGesture(session);
  expect(collectUndoTitles()).toEqual(["b", ""]);
});

test("consecutive edits with the same merge key share one undo step", () => {
  applyEdit(session, setTitle("a"), "slider");
  applyEdit(session, setTitle("b"), "slider");
  applyEdit(session, setTitle("c"));
  applyEdit(session, setTitle("d"), "slider");
  expect(collectUndoTitles()).toEqual(["d", "c", "b", ""]);
});

test("an edit after an undo clears the redo stack", () => {
  applyEdit(session, setTitle("a"));
  undo(session);
  applyEdit(session, setTitle("b"));
  redo(session);
  expect(collectUndoTitles()).toEqual(["b", ""]);
});

test("deleting an element deselects it, and undo restores the selection", () => {
  const selection = new Set([getElementId(editorSlice.get(session).drawing, "A")]);
  setSelection(session, selection);
  applyEdit(session, (drawing) => removeElements(drawing, selection));
  expect(editorSlice.get(session).selection.size).toBe(0);
  undo(session);
  expect(editorSlice.get(session).selection).toEqual(selection);
});
