import { expect, test } from "vitest";
import { fromDocument, type MdpDocument } from "@/document/file";
import { editorSlice, getDrawing, loadDrawing, setSelection } from "@/session/editor";
import type { Session } from "@/session/session";
import { createTestSession } from "@/session/testSession";
import { viewState } from "@/session/view/view";
import { applyBroadcastView, createBroadcastView } from "./broadcastView";

const MODEL: MdpDocument = {
  format: "mdp",
  version: 1,
  discount: 0.5,
  states: [{ name: "a" }, { name: "b" }],
  transitions: [
    { from: "a", action: "stay", to: "a" },
    { from: "a", action: "go", to: "b" },
  ],
};

function openModel(): Session {
  const session = createTestSession();
  loadDrawing(session, fromDocument(MODEL));
  return session;
}

function getSecondElementIds(session: Session): Set<string> {
  const { states, actions, outcomes } = getDrawing(session);
  return new Set([states, actions, outcomes].flatMap((list) => list.slice(1).map(({ id }) => id)));
}

test("transfers the step and the selection to a drawing with other ids, but not the tab", () => {
  const [presenter, follower] = [openModel(), openModel()];
  viewState.set(presenter, { sweep: 3, revealed: ["b"], tab: "model" });
  setSelection(presenter, getSecondElementIds(presenter));
  const broadcastView = createBroadcastView(presenter);
  applyBroadcastView(follower, broadcastView);
  expect(broadcastView.query).not.toContain("tab");
  expect(viewState.get(follower)).toEqual({ ...viewState.defaults, sweep: 3, revealed: ["b"] });
  expect(editorSlice.get(follower).selection).toEqual(getSecondElementIds(follower));
});

test.each([
  null,
  "sweep=3",
  {},
  { query: 3, selection: "state 0" },
  { query: "?sweep=-1&algorithm=constructor&layers=x", selection: ["state 2"] },
])("falls back to the default view for invalid data: %j", (data) => {
  const follower = openModel();
  viewState.set(follower, { sweep: 5 });
  setSelection(follower, getSecondElementIds(follower));
  applyBroadcastView(follower, data);
  expect(viewState.get(follower)).toEqual(viewState.defaults);
  expect(editorSlice.get(follower).selection).toEqual(new Set());
});
