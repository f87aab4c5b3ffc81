import type { ReachQuestion } from "@/api/types";
import { showAnalysis } from "@/session/methods";
import type { Session } from "@/session/session";
import {
  BOOLEAN_CODEC,
  COUNT_CODEC,
  createEnumCodec,
  defineViewState,
  formatNames,
  parseNames,
  TEXT_CODEC,
} from "@/session/view/state";

export type Measure = NonNullable<ReachQuestion["measure"]>;

export interface ReachabilityView {
  /** The names of the states to reach; null for the first label, or else the terminal states. */
  readonly targets: readonly string[] | null;
  readonly avoided: readonly string[];
  /** The maximum number of steps, for a probability. */
  readonly stepBound: number | null;
  readonly measure: Measure;
  /** Whether the optimal values are those of the worst policy instead of the best. */
  readonly isWorstCase: boolean;
  /** A property in PRISM's syntax. Unless it is "", it replaces the other fields. */
  readonly property: string;
}

/** The id of both the analysis and its algorithm. */
export const REACHABILITY_ID = "reachability";

function renameAll(names: readonly string[], newNames: ReadonlyMap<string, string>): string[] {
  return names.map((name) => newNames.get(name) ?? name);
}

export const reachabilityViewState = defineViewState<ReachabilityView>({
  targets: {
    parameter: "reach",
    defaultValue: null,
    scope: "drawing",
    parse: (text) => (text === "default" ? null : parseNames(text)),
    format: (names) => (names ? formatNames(names) : "default"),
    renameStates: (names, newNames) => names && renameAll(names, newNames),
  },
  avoided: {
    parameter: "avoid",
    defaultValue: [],
    scope: "drawing",
    parse: parseNames,
    format: formatNames,
    renameStates: renameAll,
  },
  stepBound: { parameter: "within", defaultValue: null, scope: "drawing", ...COUNT_CODEC },
  measure: {
    parameter: "measure",
    defaultValue: "probability",
    scope: "drawing",
    ...createEnumCodec(["probability", "steps", "reward"]),
  },
  isWorstCase: { parameter: "worst", defaultValue: false, scope: "drawing", ...BOOLEAN_CODEC },
  property: { parameter: "property", defaultValue: "", scope: "drawing", ...TEXT_CODEC },
});

/** Sets `fields`, and puts the result on the drawing. Any other field clears `property`. */
export function updateProperty(session: Session, fields: Partial<ReachabilityView>): void {
  reachabilityViewState.set(session, { property: "", ...fields });
  showAnalysis(session, REACHABILITY_ID);
}
