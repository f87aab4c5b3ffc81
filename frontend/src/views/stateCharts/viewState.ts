import { defineViewState, TEXT_CODEC } from "@/session/view/state";

export interface SliceView {
  /** The names of the state variables on the axes; null for the server's choice. */
  readonly x: string | null;
  readonly y: string | null;
  /** The values of the other variables, as a query string. */
  readonly fixed: string;
}

/** Which slice of the state space the charts display. */
export const sliceViewState = defineViewState<SliceView>({
  x: { parameter: "across", defaultValue: null, scope: "drawing", ...TEXT_CODEC },
  y: { parameter: "up", defaultValue: null, scope: "drawing", ...TEXT_CODEC },
  fixed: { parameter: "slice", defaultValue: "", scope: "drawing", ...TEXT_CODEC },
});
