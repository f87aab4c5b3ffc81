/** The panel, summary and overlay of the reachability analysis. */

import { useMemo } from "react";
import { useShallow } from "zustand/react/shallow";
import { hasParameters } from "@/document/parameters";
import { Name } from "@/scene/Name";
import { Slot } from "@/session/controls/Slot";
import { useEditor } from "@/session/editor";
import { showAnalysis, useActiveAnalysis } from "@/session/methods";
import type { SolvedProps } from "@/session/registry";
import { getOwn } from "@/session/results/elementResults";
import { useShowOverlay } from "@/session/results/overlay";
import { PropertyContext, usePublishProperty } from "@/session/results/property";
import type { Solved } from "@/session/results/solver";
import { type Session, useSession } from "@/session/session";
import { setValueSource } from "@/session/view/view";
import { LazyBoundary } from "@/shared/LazyBoundary";
import { formatQuantity, formatSignificant, toQuantity } from "@/shared/numbers";
import { Section } from "@/shared/Section";
import { ColumnTable } from "@/views/analyses/ColumnTable";
import { NumberStylePicker } from "@/views/analyses/NumberStylePicker";
import { StateList } from "@/views/analyses/StateList";
import { Notes } from "@/views/Diagnostics";
import { LabelList } from "./LabelList";
import { MissingTargetsOverlay } from "./MissingTargetsOverlay";
import { PropertyEquation } from "./PropertyEquation";
import { MeasureSwitch, PropertyFields } from "./PropertyFields";
import { buildColumn, buildOverlay, type PropertyResult, usePropertyResults } from "./results";
import { getSelectedNames, setStateRole } from "./stateSets";
import { REACHABILITY_ID, reachabilityViewState } from "./viewState";

const SIGNIFICANT_DIGITS = 6;

interface ResultProps {
  readonly solved: Solved;
  readonly result: PropertyResult;
}

function ReachabilityPanel(props: SolvedProps) {
  const { data, error, result } = usePropertyResults(props);
  return (
    <>
      <PropertyFields />
      {error && (
        <p className="callout" role="alert">
          {error.message}
        </p>
      )}
      {data && !result && <p className="muted">Add a state to reach, or type a property.</p>}
      {data && result && (
        <>
          <Section title={<Name name={result.caption} />}>
            <StartValue solved={data.solved} result={result} />
            <div className="reach-table">
              <ColumnTable
                label="Reachability"
                solved={data.solved}
                columns={data.results.map(buildColumn)}
                renderHeading={(index) => (
                  <CaseButton result={result} results={data.results} index={index} />
                )}
              />
            </div>
            <SatisfyingStates solved={data.solved} result={result} />
            <Notes solved={data.solved} notes={result.notes} />
          </Section>
          <PropertyEquation {...props} />
          <ParametricResults solved={data.solved} result={result} />
        </>
      )}
      <LabelList targets={result?.query.targets ?? []} />
      {result && <NumberStylePicker />}
    </>
  );
}

function StartValue({ solved, result: { value, exact_value } }: ResultProps) {
  const hasStartState = solved.request.drawing.states.some(({ start }) => start);
  const startLabel = hasStartState ? "From the start" : "From a uniform start";
  return (
    <p className="start-value">
      {startLabel}: <strong>{formatStartValue(value, exact_value)}</strong>
    </p>
  );
}

function formatStartValue(value: PropertyResult["value"], exact: string | null): string {
  if (typeof value === "boolean") return String(value);
  const quantity = toQuantity(value, exact ?? undefined);
  const text = formatQuantity(quantity, { fractions: "short", places: SIGNIFICANT_DIGITS });
  if (!Number.isFinite(quantity.value)) return text;
  const decimal = formatSignificant(quantity.value, SIGNIFICANT_DIGITS);
  if (!text.includes("/")) return decimal;
  const isRounded = Number(quantity.value.toPrecision(SIGNIFICANT_DIGITS)) !== quantity.value;
  return `${text} ${isRounded ? "≈" : "="} ${decimal}`;
}

/** Lists the states that satisfy a threshold. */
function SatisfyingStates({ solved, result: { numbers, states, values } }: ResultProps) {
  if (!numbers) return null;
  const satisfyingStates = states.filter((state) => getOwn(values, state));
  return (
    <div className="state-set">
      It holds in {satisfyingStates.length === 0 && "no state."}
      <StateList
        label="Satisfying states"
        solved={solved}
        names={satisfyingStates}
        initialCount={8}
      />
    </div>
  );
}

interface CaseButtonProps {
  readonly results: readonly PropertyResult[];
  readonly index: number;
  /** The displayed one of `results`. */
  readonly result: PropertyResult;
}

function CaseButton({ results, index, result }: CaseButtonProps) {
  const session = useSession();
  const isOnDrawing = useActiveAnalysis()?.id === REACHABILITY_ID;
  const caseResult = results[index];
  if (!caseResult) return null;
  return (
    <button
      type="button"
      className="button small"
      title={`${caseResult.caption}. Press to show it on the diagram.`}
      aria-pressed={isOnDrawing && caseResult === result}
      onClick={() => showCase(session, caseResult)}
    >
      {caseResult.heading}
    </button>
  );
}

function showCase(session: Session, { policyCase }: PropertyResult): void {
  setValueSource(session, policyCase === "policy" ? "policy" : "optimal");
  reachabilityViewState.set(session, { isWorstCase: policyCase === "worst" });
  showAnalysis(session, REACHABILITY_ID);
}

/** The formulas, the chart against a parameter and its thresholds, from the feature that has them. */
function ParametricResults({ solved, result }: ResultProps) {
  const context = useMemo(() => {
    const valueSource = result.query.optimum ? "optimal" : "policy";
    return { solved, valueSource, property: result.property } as const;
  }, [solved, result]);
  if (!hasParameters(solved.request.drawing)) return null;
  return (
    <PropertyContext value={context}>
      <LazyBoundary contentName="The formulas">
        <Slot name="propertyResults" />
      </LazyBoundary>
    </PropertyContext>
  );
}

function ReachabilitySummary(props: SolvedProps) {
  const session = useSession();
  const { data, error, result } = usePropertyResults(props);
  const selectedNames = useEditor(useShallow(getSelectedNames));
  const renderRoleButton = (role: "targets" | "avoided", text: string) => (
    <button
      type="button"
      className="button small"
      disabled={selectedNames.length === 0}
      onClick={() => setStateRole(session, role, selectedNames)}
    >
      {text}
    </button>
  );
  return (
    <>
      <Section title={result ? <Name name={result.caption} /> : "Reachability"}>
        {error && <p className="callout">{error.message}</p>}
        {data && result && <StartValue solved={data.solved} result={result} />}
        <MeasureSwitch />
        {data && result && data.results.length > 1 && (
          <fieldset className="column-choice" aria-label="On the diagram">
            {data.results.map(({ policyCase }, index) => (
              <CaseButton key={policyCase} results={data.results} {...{ index, result }} />
            ))}
          </fieldset>
        )}
        <fieldset className="column-choice" aria-label="The selected states">
          {renderRoleButton("targets", "Reach these")}
          {renderRoleButton("avoided", "Avoid these")}
        </fieldset>
      </Section>
      <PropertyEquation {...props} />
    </>
  );
}

function ReachabilityOverlay(props: SolvedProps) {
  const { data, result } = usePropertyResults(props);
  const solved = data?.solved;
  usePublishProperty(result?.query.optimum ? result.property : null);
  useShowOverlay(
    useMemo(() => (solved && result ? buildOverlay(solved, result) : null), [solved, result]),
  );
  return solved && !result && <MissingTargetsOverlay solved={solved} />;
}

export default {
  Panel: ReachabilityPanel,
  Summary: ReachabilitySummary,
  Overlay: ReachabilityOverlay,
};
