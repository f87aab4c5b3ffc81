import { expect, test } from "vitest";
import { fromDocument, type MdpDocument, toDocument } from "./file";
import { setParameterField, setParameterValues } from "./parameters";
import { reapplyViewerEdits } from "./reconcile";
import { extractSubgraph, insertSubgraph } from "./subgraph";

const DOCUMENT: MdpDocument = {
  format: "mdp",
  version: 1,
  discount: "1",
  parameters: { p: { value: "2/3", min: 0, max: 0.95 }, q: { value: "1 - p" } },
  states: [{ name: "in" }],
  transitions: [{ from: "in", to: "in", probability: "p" }],
};

const drawing = fromDocument(DOCUMENT);

test("the codec keeps parameters as they were written", () => {
  expect(toDocument(drawing).parameters).toEqual(DOCUMENT.parameters);
});

test("an empty bound is omitted, and an unchanged field makes no edit", () => {
  expect(setParameterField(drawing, "p", "max", "").parameters?.p).toEqual({
    value: "2/3",
    min: 0,
  });
  expect(setParameterField(drawing, "p", "min", "0")).toBe(drawing);
});

test("values are set only for the drawing's own parameters", () => {
  expect(setParameterValues(drawing, Object.entries({ x: "1", constructor: "1" }))).toBe(drawing);
});

test("a viewer's value survives the owner's edit of another field", () => {
  const viewer = setParameterField(drawing, "p", "value", "0.1");
  const owner = setParameterField(setParameterField(drawing, "p", "max", "1"), "q", "value", "p");
  expect(reapplyViewerEdits(drawing, viewer, owner).parameters).toEqual({
    p: { value: "0.1", min: 0, max: "1" },
    q: { value: "p" },
  });
});

test("pasted formulas bring the parameters that the target lacks", () => {
  const copy = extractSubgraph(drawing, new Set(drawing.states.map(({ id }) => id)));
  const target = fromDocument({ ...DOCUMENT, parameters: { p: { value: 0.5 } } });
  expect(insertSubgraph(target, copy).parameters).toEqual({
    p: { value: 0.5 },
    q: { value: "1 - p" },
  });
});
