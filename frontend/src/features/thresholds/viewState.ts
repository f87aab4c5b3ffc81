import { BOOLEAN_CODEC, defineViewState } from "@/session/view/state";

interface ThresholdsView {
  /** The chart against γ shows (1 − γ) v* instead of v*. */
  readonly isScaled: boolean;
}

export const thresholdsViewState = defineViewState<ThresholdsView>({
  isScaled: { parameter: "scaled", defaultValue: false, scope: "session", ...BOOLEAN_CODEC },
});
