import { use } from "react";
import { PropertyContext } from "@/session/results/property";
import { OnScreenBoundary } from "@/session/results/ResultBoundary";
import { ParameterSweep } from "./SensitivityViews";
import { SymbolicValues } from "./SymbolicValues";

/** The result of a reachability property as formulas, and against one parameter. */
export default function PropertyResults() {
  const props = use(PropertyContext);
  if (!props) return null;
  return (
    <>
      <OnScreenBoundary>
        <SymbolicValues {...props} />
      </OnScreenBoundary>
      <OnScreenBoundary>
        <ParameterSweep {...props} />
      </OnScreenBoundary>
    </>
  );
}
