import { expect, test } from "vitest";
import { fromDocument } from "@/document/file";
import type { Id } from "@/document/types";
import { toQuantity } from "@/shared/numbers";
import type { MountedOverlay } from "./results/overlay";
import { type View, viewState } from "./view/view";
import {
  computeVisibility,
  type PendingQuestion,
  redactOverlay,
  redactResults,
} from "./visibility";
import { allowWhileHidden, guardFeature } from "./visibilityGuard";

const DRAWING = fromDocument({
  format: "mdp",
  version: 1,
  discount: 1,
  states: [{ name: "a" }, { name: "b" }, { name: "c" }],
  transitions: [
    { from: "a", action: "ab", to: "b" },
    { from: "a", action: "ac", to: "c" },
    { from: "b", action: "bc", to: "c" },
  ],
});

const QUESTION: PendingQuestion = {
  state: "b",
  answerView: { valueSource: "optimal", algorithm: null, sweep: 2, part: 0 },
  isFutureSweep: true,
};

/** Returns the names of the elements that keep a value, a q-value and a best mark. */
function listVisibleResults(change: Partial<View>, question: PendingQuestion | null): string[] {
  const { states, actions } = DRAWING;
  const fill = (elements: readonly { id: Id }[]) =>
    new Map(elements.map(({ id }) => [id, toQuantity(1)]));
  const [values, q] = [fill(states), fill(actions)];
  const results = { values, q, policy: q, probabilities: new Map(), best: new Set(q.keys()) };
  const view: View = { ...viewState.defaults, valueSource: "optimal", ...change };
  const visible = redactResults(results, DRAWING, computeVisibility(view, question), false);
  return [visible.values, visible.q, visible.best].map((ids) =>
    [...states, ...actions].flatMap(({ id, name }) => (ids.has(id) ? name : [])).join(" "),
  );
}

test.each<[Partial<View>, string[]]>([
  [{ sweep: 1 }, ["a b c", "ac", "ab ac"]],
  [{ sweep: 1, algorithm: "value_iteration" }, ["a b c", "ac", "ab ac"]],
  [{ sweep: 1, part: 2 }, ["a c", "ac", "ab ac"]],
  [{ sweep: 2 }, ["a c", "ac", "ab ac"]],
  [{ sweep: 2, revealed: ["b", "c"] }, ["c", "", ""]],
  [{ sweep: 3 }, ["", "", ""]],
  [{ sweep: null }, ["", "", ""]],
  [{ sweep: 1, algorithm: "policy_iteration" }, ["", "", ""]],
  [{ sweep: 1, valueSource: "policy" }, ["", "", ""]],
])("during a question about sweep 2, the view %j shows %j", (view, expected) => {
  expect(listVisibleResults(view, QUESTION)).toEqual(expected);
});

test("a question that was asked through the API hides its state at any step", () => {
  expect(listVisibleResults({ sweep: 7 }, { state: "b" })).toEqual(["a c", "ac", "ab ac"]);
});

test("a revealed state shows no q-value that is computed from a hidden one", () => {
  expect(listVisibleResults({ revealed: ["a", "c"] }, null)).toEqual(["a c", "ac", "ab ac"]);
  expect(listVisibleResults({}, null)).toEqual(["a b c", "ab ac bc", "ab ac bc"]);
});

test("an overlay keeps only its title and the fields that it declares safe", () => {
  const trajectory = { time: 0, transitions: [] };
  const fields = { caption: "Step 2: b changes", values: { b: 8 }, trajectory, gain: 8 };
  const overlay = fields as unknown as MountedOverlay;
  expect(redactOverlay(overlay, { revealed: [] })).toEqual({ caption: "Step 2", values: {} });
  const safeOverlay = { ...overlay, safeFields: ["trajectory"] as const };
  expect(redactOverlay(safeOverlay, { revealed: [] }).trajectory).toBe(trajectory);
  expect(
    redactOverlay(safeOverlay, { revealed: null, askedState: "b" }).trajectory,
  ).toBeUndefined();
});

test("only a component that opts in is registered without a guard", () => {
  const [Closed, Open] = [() => null, allowWhileHidden(() => null)];
  const { dialogs, slots } = guardFeature({
    dialogs: { Closed, Open },
    slots: { messages: Closed },
  });
  expect([dialogs?.Open === Open, dialogs?.Closed === Closed, slots?.messages === Closed]).toEqual([
    true,
    false,
    false,
  ]);
});
