import { expect, test } from "vitest";
import { fromDocument, type MdpDocument } from "./file";
import type { Lesson } from "./lesson";
import {
  createSlide,
  detachModel,
  getAdjacentPosition,
  listViews,
  shareEqualModels,
  storeDrawing,
} from "./lessonEdits";
import { setParameterValues } from "./parameters";
import { applyViewValues } from "./slideValues";

const MODEL: MdpDocument = {
  format: "mdp",
  version: 1,
  discount: 0.9,
  parameters: { r: { value: 1 } },
  states: [{ name: "a" }],
  transitions: [{ from: "a", to: "a", reward: "r" }],
};

const LESSON: Lesson = shareEqualModels({
  slides: [
    { model: MODEL, view: "sweep=1", steps: ["sweep=2", "sweep=3", "set=r:7"] },
    { model: { ...MODEL, title: "Other" } },
    { model: structuredClone(MODEL), view: "discount=0.5" },
  ],
});

test("an edit of the model reaches the slides that share it, which keep their own values", () => {
  const drawing = { ...applyViewValues(fromDocument(MODEL), "discount=0.5"), title: "Edited" };
  const { slides } = storeDrawing(LESSON, { slide: 2, step: 0 }, drawing);
  expect(slides.map(({ model }) => model.title)).toEqual(["Edited", "Other", "Edited"]);
  expect(slides[0]?.model.discount).toBe("0.9");
  expect(slides[2]?.view).toBe("discount=0.5");
});

test("a slide's own copy of a model stays its own after a reload", () => {
  const reloaded = shareEqualModels(JSON.parse(JSON.stringify(detachModel(LESSON, 2))));
  const drawing = { ...fromDocument(MODEL), title: "Edited" };
  const { slides } = storeDrawing(reloaded, { slide: 2, step: 0 }, drawing);
  expect(slides.map(({ model }) => model.title)).toEqual([undefined, "Other", "Edited"]);
});

test("a slider's value goes to the open step and to later steps that had the same value", () => {
  const drawing = setParameterValues(fromDocument(MODEL), [["r", "3"]]);
  const [slide] = storeDrawing(LESSON, { slide: 0, step: 1 }, drawing).slides;
  expect(slide && listViews(slide)).toEqual([
    "sweep=1",
    "sweep=2&set=r%3A3",
    "sweep=3&set=r%3A3",
    "set=r:7",
  ]);
  expect(slide?.model.parameters).toEqual({ r: { value: "1" } });
});

test("a view never replaces a number that is an expression", () => {
  const drawing = fromDocument({
    ...MODEL,
    discount: "r/2",
    parameters: { r: { value: "1 + 0" } },
  });
  expect(applyViewValues(drawing, "discount=0.1&set=r:5")).toBe(drawing);
});

test("a new slide shares a model that differs only in its values", () => {
  const drawing = { ...fromDocument(MODEL), discount: "0.2" };
  const slide = createSlide(LESSON.slides, drawing, "sweep=4");
  expect(slide.model).toBe(MODEL);
  expect(slide.view).toBe("sweep=4&discount=0.2");
  expect(createSlide(LESSON.slides, { ...drawing, objective: "min" }, "").model.objective).toBe(
    "min",
  );
});

test("going back enters a slide at its last step, and the ends of the lesson have no neighbor", () => {
  expect(getAdjacentPosition(LESSON, { slide: 1, step: 0 }, -1)).toEqual({ slide: 0, step: 3 });
  expect(getAdjacentPosition(LESSON, { slide: 0, step: 3 }, 1)).toEqual({ slide: 1, step: 0 });
  expect(getAdjacentPosition(LESSON, { slide: 0, step: 0 }, -1)).toBeUndefined();
  expect(getAdjacentPosition(LESSON, { slide: 2, step: 0 }, 1)).toBeUndefined();
});
