import { expect, test, vi } from "vitest";
import { createTestSession } from "@/session/testSession";
import { consumePopState, interceptBack, releaseViewEntry } from "./backButton";

/** Simulates a tab that opened "/lesson" from "/before". A traversal waits for `finishTraversal`. */
function createTab() {
  const root = createTestSession();
  const entries = [{ state: null as unknown, url: "/before" }];
  const getCurrent = () => entries.at(-1) ?? { state: null, url: "" };
  const pushState = (state: unknown, _title: string, url = getCurrent().url) =>
    entries.push({ state, url });
  const history = {
    get state() {
      return getCurrent().state;
    },
    pushState,
    replaceState(state: unknown, title: string, url = getCurrent().url) {
      entries.pop();
      pushState(state, title, url);
    },
    back: vi.fn(),
  };
  vi.stubGlobal("history", history);
  vi.stubGlobal("location", {
    get href() {
      return getCurrent().url;
    },
  });
  pushState({ draft: "1" }, "", "/lesson");
  function finishTraversal(entryCount = 1): boolean {
    entries.splice(-entryCount);
    return consumePopState(root);
  }
  return { root, history, finishTraversal, listUrls: () => entries.map(({ url }) => url) };
}

test("the first Back closes the view, and the second navigates", () => {
  const { root, history, finishTraversal } = createTab();
  const onBack = vi.fn();
  const cancel = interceptBack(root, onBack);
  expect(finishTraversal()).toBe(true);
  cancel();
  expect(history.back).not.toHaveBeenCalled();
  expect(history.state).toMatchObject({ draft: "1" });
  expect(finishTraversal()).toBe(false);
  expect(onBack).toHaveBeenCalledOnce();
});

test("a view that closes itself removes its entry and keeps its URL", () => {
  const { root, history, finishTraversal, listUrls } = createTab();
  const onBack = vi.fn();
  const cancel = interceptBack(root, onBack);
  history.replaceState(history.state, "", "/lesson?slide=4");
  cancel();
  expect(history.back).toHaveBeenCalledOnce();
  expect(finishTraversal()).toBe(true);
  expect(listUrls()).toEqual(["/before", "/lesson?slide=4"]);
  expect(onBack).not.toHaveBeenCalled();
});

test("a view that opens before the previous one's entry is removed gets its own", () => {
  const { root, finishTraversal, listUrls } = createTab();
  const onBack = vi.fn();
  interceptBack(root, vi.fn())();
  interceptBack(root, onBack);
  finishTraversal();
  expect(listUrls()).toEqual(["/before", "/lesson", "/lesson"]);
  expect(onBack).not.toHaveBeenCalled();
  finishTraversal();
  expect(onBack).toHaveBeenCalledOnce();
});

test("a jump past the drawing's entry navigates, and closing the view goes no further back", () => {
  const { root, history, finishTraversal } = createTab();
  const cancel = interceptBack(root, vi.fn());
  expect(finishTraversal(2)).toBe(false);
  cancel();
  expect(history.back).not.toHaveBeenCalled();
});

test("closing a view does not undo the navigation that has replaced its entry", () => {
  const { root, history } = createTab();
  expect(releaseViewEntry(root)).toBe(false);
  const cancel = interceptBack(root, vi.fn());
  expect(releaseViewEntry(root)).toBe(true);
  cancel();
  expect(history.back).not.toHaveBeenCalled();
});
