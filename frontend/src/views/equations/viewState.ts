import { createEnumCodec, defineViewState } from "@/session/view/state";

/** P^π, or I − γP^π. */
export const MATRIX_IDS = ["transitions", "system"] as const;

export type MatrixId = (typeof MATRIX_IDS)[number];

export const matrixViewState = defineViewState<{ readonly matrix: MatrixId }>({
  matrix: {
    parameter: "matrix",
    defaultValue: "transitions",
    scope: "session",
    ...createEnumCodec(MATRIX_IDS),
  },
});
