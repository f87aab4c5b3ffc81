/** The number field that has the focus, so that a feature can offer actions beside it. */

import { type FocusEvent, useCallback, useEffect, useRef } from "react";
import type { Diagnostic } from "@/api/types";
import type { Id } from "@/document/types";
import { useSession } from "./session";
import { defineSlice } from "./slice";

export type DocumentPath = Diagnostic["path"];

/** A number of an element, or any other number by its path. An action's reward is its outcomes'. */
export type NumberTarget =
  | { readonly id: Id; readonly field: "probability" | "reward" | "start" | "weight" }
  | { readonly path: DocumentPath };

export interface NumberField {
  readonly element: HTMLElement;
  readonly target: NumberTarget;
}

export const numberFieldSlice = defineSlice<{ readonly focusedField: NumberField | null }>(() => ({
  focusedField: null,
}));

/** Returns the handlers that publish a field while it has the focus. Without `target`, none is. */
export function useNumberFieldFocus(target: NumberTarget | undefined) {
  const session = useSession();
  const field = useRef<NumberField>(null);
  const onBlur = useCallback(() => {
    if (field.current && numberFieldSlice.get(session).focusedField === field.current)
      numberFieldSlice.set(session, { focusedField: null });
  }, [session]);
  // A field that is unmounted while it has the focus gets no blur event.
  useEffect(() => onBlur, [onBlur]);
  function onFocus({ currentTarget: element }: FocusEvent<HTMLElement>) {
    if (!target) return;
    field.current = { element, target };
    numberFieldSlice.set(session, { focusedField: field.current });
  }
  return { onFocus, onBlur };
}
