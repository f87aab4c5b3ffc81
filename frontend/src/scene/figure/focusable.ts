import type { Id } from "@/document/types";

/** Returns the attributes that make an element focusable and selectable by keyboard. */
export function getFocusAttributes(
  { id, description }: { readonly id: Id; readonly description: string },
  part: "state" | "dot" | "curve" | "note",
  selected: boolean,
) {
  return {
    role: "button",
    tabIndex: 0,
    "aria-label": description,
    "aria-pressed": selected,
    "data-id": id,
    "data-part": part,
  };
}
