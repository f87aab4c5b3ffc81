/** The view's property under this policy, the best one and the worst one, with descriptions. */

import type { PropertyInput, ReachQuestion } from "@/api/types";
import type { Drawing } from "@/document/types";
import { hasChoices } from "@/session/results/elementResults";
import type { ValueSource } from "@/session/view/view";
import { pluralize } from "@/shared/pluralize";
import { resolveStateSets } from "./stateSets";
import type { Measure, ReachabilityView } from "./viewState";

/** Which policy a property is about. */
export type PolicyCase = "policy" | "best" | "worst";

export interface PropertyCase {
  readonly policyCase: PolicyCase;
  readonly property: PropertyInput;
  readonly heading: string;
  /** Describes the property, and contains no result. */
  readonly caption: string;
}

const MAX_LISTED_NAMES = 3;

export const MEASURE_LABELS: Record<Measure, string> = {
  probability: "Probability",
  steps: "Steps",
  reward: "Reward",
};

/** Returns no case if the view has neither a typed property nor a target. */
export function buildCases(drawing: Drawing, view: ReachabilityView): PropertyCase[] {
  const { property, measure, stepBound } = view;
  if (property) return [{ policyCase: "policy", property, heading: "Value", caption: property }];
  const { targets, avoided } = resolveStateSets(drawing, view);
  if (targets.length === 0) return [];
  const bound = measure === "probability" && stepBound !== null && { within: stepBound };
  const reachProperty: ReachQuestion = { targets, avoid: avoided, measure, ...bound };
  const caption = describeProperty(reachProperty);
  if (!hasChoices(drawing))
    return [
      { policyCase: "policy", property: reachProperty, heading: MEASURE_LABELS[measure], caption },
    ];
  const prefersLess = measure === "steps" || (measure === "reward" && drawing.objective === "min");
  const buildOptimum = (policyCase: "best" | "worst"): PropertyCase => {
    const optimum = prefersLess === (policyCase === "best") ? "min" : "max";
    // Missing the targets scores ∞, so the maximum reward is not "best" in the everyday sense.
    const phrase =
      measure === "reward" ? `at ${optimum === "min" ? "least" : "most"}` : `at ${policyCase}`;
    return {
      policyCase,
      property: { ...reachProperty, optimum },
      heading: `A${phrase.slice(1)}`,
      caption: `${caption}, ${phrase}`,
    };
  };
  return [
    {
      policyCase: "policy",
      property: reachProperty,
      heading: "This policy",
      caption: `${caption}, under this policy`,
    },
    buildOptimum("best"),
    buildOptimum("worst"),
  ];
}

/** Returns the item for the displayed case: the bottom bar selects the policy or an optimum. */
export function selectCase<Item extends Pick<PropertyCase, "policyCase">>(
  items: readonly Item[],
  valueSource: ValueSource,
  isWorstCase: boolean,
): Item | undefined {
  const policyCase = valueSource === "policy" ? "policy" : isWorstCase ? "worst" : "best";
  return items.find((item) => item.policyCase === policyCase) ?? items[0];
}

function describeProperty({ targets, avoid = [], within, measure }: ReachQuestion): string {
  const subject =
    measure === "probability" ? "The probability of reaching" : `The expected ${measure} to reach`;
  return [
    `${subject} ${formatAlternatives(targets)}`,
    avoid.length > 0 && `without visiting ${formatAlternatives(avoid)}`,
    within !== undefined && `within ${pluralize(within, "step")}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function formatAlternatives(names: readonly string[]): string {
  return names.length > MAX_LISTED_NAMES ? `any of ${names.length} states` : names.join(" or ");
}
