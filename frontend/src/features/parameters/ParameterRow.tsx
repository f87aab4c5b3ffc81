import { useDeferredValue, useState } from "react";
import { parseNumber } from "@/document/numberParsing";
import { isExpression } from "@/document/parameters";
import type { Parameter } from "@/document/types";
import { EditorOnly } from "@/session/controls/EditorOnly";
import { Slider } from "@/session/controls/Slider";
import { TextField } from "@/session/controls/TextField";
import { selectAnalysis, showAnalysis } from "@/session/methods";
import { hasPermission } from "@/session/permissions";
import { getOwn } from "@/session/results/elementResults";
import { optimisedPropertySlice } from "@/session/results/property";
import { isSolved, type SolveResult, useSolver } from "@/session/results/solver";
import { type Session, useSession } from "@/session/session";
import { showTab } from "@/session/view/view";
import { showError } from "@/shared/notification";
import { formatModelNumber } from "@/shared/numbers";
import { ThresholdMarks } from "@/views/thresholds/ThresholdMarks";
import { useMarks } from "@/views/thresholds/useMarks";
import { deleteParameter, setParameterValue } from "./edits";
import { resolveRange, type SliderRange, snapToRange } from "./range";
import {
  type DescribedModel,
  type ParameterDescription,
  toThresholdSet,
  useThresholdsQuery,
} from "./requests";
import { sensitivityViewState } from "./viewState";

const MARKS_MIN_DELAY_MS = 300;

interface Props {
  readonly name: string;
  readonly parameter: Parameter;
  /** Undefined until the first response. */
  readonly expressions: DescribedModel | undefined;
  readonly isStale: boolean;
}

/** Formats the value of an expression: a short decimal or fraction if it is one. "" if invalid. */
export function formatEvaluated({
  value,
  exact,
}: Pick<ParameterDescription, "value" | "exact">): string {
  if (value === null) return "";
  const isShortDecimal = Number(value.toPrecision(4)) === value;
  const style = { fractions: isShortDecimal ? "none" : "short", places: 3 } as const;
  return formatModelNumber({ value, exact: exact ?? undefined }, style);
}

/** A parameter's slider and field, or its formula if it is derived from other parameters. */
export function ParameterRow({ name, parameter, expressions, isStale }: Props) {
  const session = useSession();
  const literal = String(parameter.value);
  const description = expressions?.parameters.find((each) => each.name === name);
  const formula = getOwn(expressions?.expressions ?? {}, literal);
  // The uses in an invalid expression or rule cannot be counted.
  const isValid = useSolver(({ result }) => isSolved(result));
  const isUnused = isValid && description?.use_count === 0;
  const symbol = description?.text ?? name;
  // A mistyped value keeps its field, so that a viewer can correct it.
  if (description?.derived && formula && description.value !== null) {
    return (
      <div className="parameter-row">
        <var>{symbol}</var>
        <span className="derived-value">
          = {formula.text}{" "}
          {expressions?.hasValues && !isStale && `= ${formatEvaluated(description)}`}
        </span>
      </div>
    );
  }
  const value = parseNumber(literal) ?? description?.value ?? undefined;
  return (
    <div className="parameter-row">
      <var aria-hidden>{symbol}</var>
      {isUnused ? (
        <UnusedNotice name={name} />
      ) : (
        <div className="marked-slider">
          <MarkedSlider {...{ name, parameter, description, value }} />
        </div>
      )}
      <TextField
        label={`Value of ${name}`}
        permission="experiment"
        className="number"
        value={literal}
        onCommit={(text) => text && setParameterValue(session, name, text)}
      />
    </div>
  );
}

/** Replaces the slider. The field stays, since a property or an initial value can use the name. */
function UnusedNotice({ name }: Pick<Props, "name">) {
  const session = useSession();
  return (
    <span className="unused-parameter muted">
      not used
      <EditorOnly>
        <button
          type="button"
          className="button small outlined"
          aria-label={`Delete the unused parameter ${name}`}
          onClick={() => deleteParameter(session, name).catch(showError)}
        >
          Delete
        </button>
      </EditorOnly>
    </span>
  );
}

interface SliderProps extends Pick<Props, "name" | "parameter"> {
  readonly description: ParameterDescription | undefined;
  readonly value: number | undefined;
}

/** Plain bounds are read from their literals, so that the slider does not wait for the server. */
function MarkedSlider({ name, parameter, description, value }: SliderProps) {
  const session = useSession();
  const [min, max, step] = (["min", "max", "step"] as const).map((field) =>
    isExpression(parameter[field]) ? description?.[field] : parseNumber(String(parameter[field])),
  );
  // Bounds that the document omits are chosen once, so that they do not move with the slider.
  const [initialValue] = useState(value ?? 0);
  const range = resolveRange({ min, max, step }, initialValue);
  const hasBounds = typeof min === "number" && typeof max === "number";
  const result = useDeferredValue(useSolver((solver) => solver.result));
  return (
    <>
      <Slider
        label={`Slider for ${name}`}
        range={range}
        value={value ?? range.min}
        onChange={(_hundredths, position) =>
          setParameterValue(session, name, snapToRange(range, position), true)
        }
      />
      {result && description && hasBounds && <Marks {...{ result, description, range }} />}
    </>
  );
}

interface MarksProps {
  readonly result: SolveResult;
  readonly description: ParameterDescription;
  readonly range: SliderRange;
}

function Marks({ result, description: { name, text }, range: { min, max } }: MarksProps) {
  const session = useSession();
  const property = optimisedPropertySlice.useState((slice) => slice.property);
  const query = useThresholdsQuery(result.request, name, 0, property);
  const { data, anchor } = useMarks(result, query, MARKS_MIN_DELAY_MS);
  if (!data) return anchor;
  const toPercent = (length: number) => `${(100 * length) / (max - min)}%`;
  return (
    <>
      {anchor}
      <div className="invalid-ranges">
        {data.invalid.map(([low = min, high = max]) => (
          <span key={low} style={{ left: toPercent(low - min), width: toPercent(high - low) }} />
        ))}
      </div>
      <ThresholdMarks
        set={toThresholdSet(data, text)}
        onSelect={(literal) => setParameterValue(session, name, literal)}
        onShowDetails={() => showThresholds(session, name)}
      />
    </>
  );
}

function showThresholds(session: Session, name: string): void {
  sensitivityViewState.set(session, { x: name });
  if (optimisedPropertySlice.get(session).property) {
    // The reachability analysis lists the thresholds of its own question.
    showTab(session, "analyse");
  } else if (hasPermission(session, "project")) {
    showAnalysis(session, "parameter");
  } else {
    selectAnalysis(session, "parameter");
    showTab(session, "analyse");
  }
}
