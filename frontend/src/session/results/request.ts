import type { MdpDocument } from "@/document/file";
import { toCompactDocument } from "@/document/generators";
import type { Drawing } from "@/document/types";

/** A drawing as it is sent to the solver. */
export interface SolveRequest {
  /** Identifies the request in query keys. */
  readonly serial: number;
  /** Maps the names in the response to ids. Its appearance may be out of date. */
  readonly drawing: Drawing;
  /** For a generated model, this may hold only the specification, without states and transitions. */
  readonly model: MdpDocument;
}

/** Fields of a drawing and of its elements that do not affect the solution. */
const APPEARANCE_FIELDS = new Set([
  "title",
  "description",
  "notes",
  "position",
  "bend",
  "labelOffset",
]);

let serial = 0;

export function createSolveRequest(drawing: Drawing): SolveRequest {
  const { layout: _layout, ...model } = toCompactDocument(drawing);
  serial += 1;
  return { serial, drawing, model };
}

/** Whether `a` and `b` differ only in appearance. Fast, because edits share unchanged elements. */
export function isSameModel(a: Drawing, b: Drawing): boolean {
  const lists = ["states", "actions", "outcomes"] as const;
  const areListsEqual = (left: readonly object[], right: readonly object[]) =>
    left.length === right.length &&
    left.every((element, i) => areFieldsEqual(element, right[i] ?? {}));
  return areFieldsEqual(a, b, lists) && lists.every((list) => areListsEqual(a[list], b[list]));
}

function areFieldsEqual(a: object, b: object, ignoredFields: readonly string[] = []): boolean {
  return (
    a === b ||
    Object.keys({ ...a, ...b })
      .filter((key) => !APPEARANCE_FIELDS.has(key) && !ignoredFields.includes(key))
      .every((key) => Reflect.get(a, key) === Reflect.get(b, key))
  );
}
