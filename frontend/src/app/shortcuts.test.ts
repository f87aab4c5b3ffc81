import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { buildDrawing, formatTransitions, getElementId } from "@/document/testDrawings";
import { bindShortcuts } from "@/session/commands/keyboard";
import { editNoticeSlice, formatEditNotice, undoReportedEdits } from "@/session/editNotice";
import { editorSlice, getDrawing, loadDrawing, setSelection } from "@/session/editor";
import { createTestSession } from "@/session/testSession";
import { REGISTRY } from "./features";

const DRAWING = buildDrawing(["A go B", "A stay A", "B go A"]);

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Presses `keys` at `intervalMs` with state A selected, and no field focused. */
function pressKeys(keys: Iterable<string>, intervalMs: number) {
  // As in a browser, the capturing listeners run first.
  const [capturingTarget, bubblingTarget] = [new EventTarget(), new EventTarget()];
  vi.stubGlobal("Element", class {});
  vi.stubGlobal(
    "addEventListener",
    (...[type, listener, options]: Parameters<EventTarget["addEventListener"]>) =>
      (options ? capturingTarget : bubblingTarget).addEventListener(type, listener, options),
  );
  const session = createTestSession(REGISTRY);
  loadDrawing(session, DRAWING);
  setSelection(session, [getElementId(DRAWING, "A")]);
  bindShortcuts(session);
  for (const key of keys) {
    const modifiers = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };
    const event = Object.assign(new Event("keydown", { cancelable: true }), { key, ...modifiers });
    Object.defineProperty(event, "timeStamp", { value: Date.now() });
    if (capturingTarget.dispatchEvent(event)) bubblingTarget.dispatchEvent(event);
    vi.advanceTimersByTime(intervalMs);
  }
  return session;
}

test.each([["test"], ["state it"], ["it"], ["i t"], [["g", "o", "Backspace", "Delete"]]])(
  "typing %j changes neither the drawing, its history nor the tool",
  (keys) => {
    const { drawing, undoStack, tool } = editorSlice.get(pressKeys(keys, 150));
    expect(drawing).toBe(DRAWING);
    expect([undoStack, tool]).toEqual([[], "select"]);
  },
);

test.each([
  [["i"], "Shortcut I: Start state."],
  [["t"], "Deleted 2 transitions, since a terminal state has none."],
  [["t", "i", "t"], "Deleted 2 transitions."],
  [["Backspace"], "Deleted 1 state and 3 transitions."],
])("the separate keys %j are reported, and undone together", (keys, expected) => {
  const session = pressKeys(keys, 1000);
  const { notice } = editNoticeSlice.get(session);
  expect(notice && formatEditNotice(notice)).toBe(expected);
  if (notice) undoReportedEdits(session, notice);
  expect(formatTransitions(getDrawing(session))).toEqual(["A go B", "A stay A", "B go A"]);
  expect(editorSlice.get(session).undoStack).toEqual([]);
});
