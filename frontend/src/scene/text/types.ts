/** A run of text in one style. */
export interface Span {
  readonly text: string;
  /** Set if `text` is a formula: the same, for TeX's math mode. */
  readonly tex?: string;
  readonly script?: "sub" | "super";
  /** "computed" marks solver output, and "implied" a probability that the document omits. */
  readonly role?: "reward" | "value" | "computed" | "implied";
}

/** A line of text, centered on x = 0, with the middle of its capitals at `y`. */
export interface Line {
  readonly spans: readonly Span[];
  readonly size: number;
  readonly y: number;
}

/** The size of subscripts and superscripts, relative to their line's. */
export const SCRIPT_SCALE = 0.72;
