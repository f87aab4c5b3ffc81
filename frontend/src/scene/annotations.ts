import type { Id } from "@/document/types";

/** A computed number: `text` for display, and `value` for colors and line widths. */
export interface DisplayValue {
  readonly text: string;
  /** ±Infinity for an infinite value, NaN for an undefined one. */
  readonly value: number;
}

/** How an expression is displayed: as one line of Unicode, and as TeX unless it is evaluated. */
export interface TypesetFormula {
  readonly text: string;
  readonly tex?: string;
}

/** Keyed by the expression as it was typed. One that is missing is displayed as typed. */
export type Formulas = ReadonlyMap<string, TypesetFormula>;

/** The solver results to display, keyed by element id. */
export interface ElementAnnotations {
  /** By state. */
  readonly values: ReadonlyMap<Id, DisplayValue>;
  /** By action. */
  readonly q: ReadonlyMap<Id, DisplayValue>;
  /** The symbol that replaces "q" when `q` holds another quantity. */
  readonly symbol?: string;
  /** By state: the subscript of its actions' q, during a run. */
  readonly qIndices?: ReadonlyMap<Id, number | undefined>;
  /** By action: π(a|s) of the displayed policy. */
  readonly policy: ReadonlyMap<Id, DisplayValue>;
  /** By outcome: the effective probability, including those that the document omits. */
  readonly probabilities: ReadonlyMap<Id, DisplayValue>;
  /** The best actions, ties included; empty outside the optimal view. */
  readonly best: ReadonlySet<Id>;
  /** The states whose values are hidden: each displays "?". */
  readonly hidden?: ReadonlySet<Id>;
  /** The actions that are marked neither as best nor as worse. */
  readonly hiddenActions?: ReadonlySet<Id>;
  /** The state that the current algorithm step updates. */
  readonly highlightedState?: Id;
  /** By state, action or outcome: the validation error message. */
  readonly problems: ReadonlyMap<Id, string>;
  readonly formulas: Formulas;
  /** The values were computed for an earlier drawing, and the next result is overdue. */
  readonly stale: boolean;
}

/** The visibility of each layer of the figure. */
export interface Layers {
  readonly probabilities: boolean;
  readonly rewards: boolean;
  readonly values: boolean;
  readonly q: boolean;
  readonly policy: boolean;
}

export const DEFAULT_LAYERS: Layers = {
  probabilities: true,
  rewards: true,
  values: true,
  q: false,
  policy: false,
};

/** The annotations of a drawing that has not been solved. */
export const EMPTY_ANNOTATIONS: ElementAnnotations = {
  values: new Map(),
  q: new Map(),
  policy: new Map(),
  probabilities: new Map(),
  best: new Set(),
  problems: new Map(),
  formulas: new Map(),
  stale: false,
};
