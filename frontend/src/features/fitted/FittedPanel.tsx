import "./fitted.css";
import type { SolvedProps } from "@/session/registry";
import { useSession } from "@/session/session";
import { viewState } from "@/session/view/view";
import { Chart } from "@/shared/charts/Chart";
import { Section } from "@/shared/Section";
import { SelectField } from "@/shared/SelectField";
import { FeatureFields } from "@/views/fitting/FeatureFields";
import { useFitting } from "@/views/fitting/fitting";
import { WeightList } from "@/views/fitting/WeightList";
import { RequestErrors } from "@/views/runs/RequestErrors";
import { useStepCursor } from "@/views/runs/useStepCursor";
import { FittedTable } from "./FittedTable";
import { useFit } from "./useFit";
import { fittedViewState } from "./viewState";

const OVERLAY_OPTIONS = [
  ["values", "Fitted values"],
  ["residuals", "Bellman residuals"],
] as const;

export default function FittedPanel({ solved }: SolvedProps) {
  const session = useSession();
  const { data: fit, error } = useFit(solved);
  const fitting = useFitting();
  const cursorProps = useStepCursor();
  const overlayKind = fittedViewState.useState((view) => view.overlayKind);
  const row = Math.min(cursorProps.cursor ?? Infinity, fit?.iterations ?? 0);
  const renderChart = (label: string, name: string) => (
    <Chart label={label} figure={fit?.charts[name]} {...cursorProps} />
  );
  return (
    <>
      <div className="run-settings">
        <FeatureFields />
        <SelectField
          label="Show"
          options={OVERLAY_OPTIONS}
          value={overlayKind}
          onChange={(kind) => {
            fittedViewState.set(session, { overlayKind: kind });
            viewState.set(session, { sweep: row });
          }}
        />
      </div>
      <RequestErrors solved={solved} error={error} />
      {fit && (
        <p className="callout verdict" data-verdict={fit.verdict}>
          {fit.summary}
        </p>
      )}
      <Section title={fit ? `Iteration ${row}` : "States"}>
        {fit && (
          <WeightList
            label="Weights"
            weights={fit.features.map((name, index) => [name, fit.weights[row]?.[index] ?? NaN])}
          />
        )}
        <FittedTable solved={solved} fit={fit} row={row} features={fitting.features} />
      </Section>
      {fit && (
        <>
          <Section title="Weights">
            {renderChart("The weights, iteration by iteration", "weights")}
          </Section>
          <Section title="Error" aside="the largest over all states">
            {renderChart("The Bellman residual, iteration by iteration", "residual")}
          </Section>
        </>
      )}
    </>
  );
}
