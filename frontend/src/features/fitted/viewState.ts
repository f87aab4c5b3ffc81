import { createEnumCodec, defineViewState } from "@/session/view/state";

export interface FittedView {
  /** The numbers that a step overlays on the drawing. */
  readonly overlayKind: "values" | "residuals";
}

export const fittedViewState = defineViewState<FittedView>({
  overlayKind: {
    parameter: "fit",
    defaultValue: "values",
    scope: "session",
    ...createEnumCodec(["values", "residuals"]),
  },
});
