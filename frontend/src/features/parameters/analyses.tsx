/** The views of each analysis, exported by its id. */

import "./parameters.css";
import type { ComponentType } from "react";
import type { SolvedProps } from "@/session/registry";
import type { ValueSource } from "@/session/view/view";
import { SolutionOverlay } from "@/views/analyses/SolutionOverlay";
import { ParameterSweep, PolicyMap, Tornado } from "./SensitivityViews";
import { SymbolicValues } from "./SymbolicValues";

/** With `valueSource`, the analysis is about those values whichever the view has. */
function createViews(
  View: ComponentType<SolvedProps & { isSummary?: boolean }>,
  title: string,
  valueSource?: ValueSource,
) {
  return {
    Panel: (props: SolvedProps) => <View {...props} />,
    Summary: (props: SolvedProps) => <View {...props} isSummary />,
    Overlay: (props: SolvedProps) => (
      <SolutionOverlay {...props} title={title} valueSource={valueSource ?? props.valueSource} />
    ),
  };
}

export const formulas = createViews(SymbolicValues, "Formulas");
export const parameter = createViews(ParameterSweep, "As a parameter varies");
export const map = createViews(PolicyMap, "Policy map", "optimal");
export const tornado = createViews(Tornado, "Tornado");
