/** The three sensitivity charts: against one parameter, over two, and over all. */

import type { PropertyProps } from "@/session/results/property";
import "@/views/runs/runs.css";
import { useMemo } from "react";
import { api, readResponseBody } from "@/api/client";
import { parseNumber } from "@/document/numberParsing";
import { getParameterNames, isExpression } from "@/document/parameters";
import type { Drawing } from "@/document/types";
import { useEditor } from "@/session/editor";
import type { SolvedProps } from "@/session/registry";
import { getOwn, hasChoices } from "@/session/results/elementResults";
import type { Solved } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";
import { useSession } from "@/session/session";
import { setValueSource } from "@/session/view/view";
import { Chart } from "@/shared/charts/Chart";
import { Section } from "@/shared/Section";
import { SelectField } from "@/shared/SelectField";
import { ThresholdList } from "@/views/thresholds/ThresholdList";
import { MAX_MARKS } from "@/views/thresholds/thresholds";
import { setParameterValue } from "./edits";
import { resolveRange, snapToRange } from "./range";
import { buildModelKey, toThresholdSet, useThresholdsQuery } from "./requests";
import { sensitivityViewState } from "./viewState";

const DEBOUNCE_MS = 150;
const MAX_SUMMARY_THRESHOLDS = 2;

/** Returns the names that an axis can have, and the selected two, which differ if possible. */
function useAxes(drawing: Drawing) {
  const view = sensitivityViewState.useState();
  const rangedNames = Object.entries(drawing.parameters ?? {})
    .filter(([, { min, max }]) => min !== undefined && max !== undefined)
    .sort(([, a], [, b]) => Number(isExpression(a.value)) - Number(isExpression(b.value)))
    .map(([name]) => name);
  // The server explains what a parameter without a range lacks.
  const names = [...new Set([...rangedNames, ...getParameterNames(drawing)])];
  const x = names.find((name) => name === view.x) ?? names[0] ?? "";
  const otherNames = names.filter((name) => name !== x);
  return { names, x, y: otherNames.find((name) => name === view.y) ?? otherNames[0] ?? "" };
}

function useCurrentValue(name: string): number | undefined {
  return useEditor(({ drawing }) =>
    parseNumber(String(getOwn(drawing.parameters ?? {}, name)?.value)),
  );
}

interface AxisFieldProps {
  readonly label: string;
  readonly axis: "x" | "y";
  readonly names: readonly string[];
  readonly value: string;
}

function AxisField({ label, axis, names, value }: AxisFieldProps) {
  const session = useSession();
  return (
    <SelectField
      label={label}
      options={names.map((name) => [name, name])}
      value={value}
      onChange={(name) => sensitivityViewState.set(session, { [axis]: name })}
    />
  );
}

export function ParameterSweep({
  solved,
  valueSource,
  property,
  isSummary = false,
}: PropertyProps & { isSummary?: boolean }) {
  const session = useSession();
  const { request } = solved;
  const { names, x: parameter } = useAxes(request.drawing);
  const { data, error } = useResult({
    name: "parameterSweep",
    request,
    settings: { parameter, property, of: valueSource },
    modelKey: useMemo(() => buildModelKey(request, [parameter]), [request, parameter]),
    debounceMs: DEBOUNCE_MS,
    fetch: (body, signal) => readResponseBody(api.POST("/api/parameter_sweep/", { body, signal })),
  });
  const step = parseNumber(String(getOwn(request.model.parameters ?? {}, parameter)?.step));
  const range = resolveRange({ min: data?.points[0], max: data?.points.at(-1), step }, 0);
  const valuesLabel = valueSource === "optimal" ? "Optimal values" : "The policy’s values";
  const title = `${property ? "The answer" : valuesLabel} against ${parameter}`;
  const hasThresholds = hasChoices(request.drawing) && (!property || valueSource === "optimal");
  return (
    <>
      {names.length > 1 && (
        <div className="run-settings">
          <AxisField label="Parameter" axis="x" names={names} value={parameter} />
        </div>
      )}
      <Section title={title}>
        <Chart
          label={title}
          figure={data?.charts.values}
          error={error}
          cursor={useCurrentValue(parameter)}
          onSelectX={(x) => setParameterValue(session, parameter, snapToRange(range, x))}
        />
      </Section>
      {!error && hasThresholds && (
        <ParameterThresholds
          {...{ solved, parameter, property }}
          initialCount={isSummary ? MAX_SUMMARY_THRESHOLDS : MAX_MARKS}
        />
      )}
    </>
  );
}

function ParameterThresholds({
  solved,
  parameter,
  property,
  initialCount,
}: {
  solved: Solved;
  property: PropertyProps["property"];
  parameter: string;
  initialCount: number;
}) {
  const session = useSession();
  const { data, error } = useResult(
    useThresholdsQuery(solved.request, parameter, DEBOUNCE_MS, property),
  );
  if (!data) return error && <p className="callout">{error.message}</p>;
  return (
    <ThresholdList
      {...{ solved, initialCount }}
      set={toThresholdSet(data, data.parameter)}
      onSelect={(literal) => {
        setValueSource(session, "optimal");
        setParameterValue(session, data.parameter, literal);
      }}
    />
  );
}

/** The map is reused while its two sliders move, so the cursor replaces the server's marker. */
function removeCurrentMarker(figure: Record<string, unknown> | undefined) {
  const traces = (figure?.data ?? []) as readonly { name?: string }[];
  return figure && { ...figure, data: traces.filter(({ name }) => name !== "current") };
}

export function PolicyMap({ solved: { request } }: SolvedProps) {
  const { names, x, y } = useAxes(request.drawing);
  const { data, error } = useResult({
    name: "policyMap",
    request,
    settings: { x, y },
    modelKey: useMemo(() => buildModelKey(request, [x, y]), [request, x, y]),
    debounceMs: DEBOUNCE_MS,
    fetch: (body, signal) => readResponseBody(api.POST("/api/policy_map/", { body, signal })),
  });
  const figure = useMemo(() => removeCurrentMarker(data?.charts.policies), [data]);
  const title = `The optimal policy over ${x} and ${y}`;
  return (
    <>
      <div className="run-settings">
        <AxisField label="Horizontal" axis="x" names={names} value={x} />
        <AxisField label="Vertical" axis="y" names={names.filter((name) => name !== x)} value={y} />
      </div>
      <Section title={title}>
        <Chart
          label={title}
          figure={figure}
          error={error}
          cursor={useCurrentValue(x)}
          cursorY={useCurrentValue(y)}
        />
        {data && <p className="callout">{data.summary}</p>}
      </Section>
    </>
  );
}

export function Tornado({ solved: { request }, valueSource }: SolvedProps) {
  const session = useSession();
  const names = request.drawing.states.flatMap(({ name, terminal }) => (terminal ? [] : [name]));
  const selectedName = sensitivityViewState.useState((view) => view.state);
  const state = names.find((name) => name === selectedName);
  const { data, error } = useResult({
    name: "tornado",
    request,
    settings: { state, of: valueSource },
    debounceMs: DEBOUNCE_MS,
    fetch: (body, signal) => readResponseBody(api.POST("/api/tornado/", { body, signal })),
  });
  const title = "How far each parameter moves the value";
  return (
    <>
      <div className="run-settings">
        <SelectField
          label="Value of"
          options={[[null, "the start"], ...names.map((name) => [name, name] as const)]}
          value={state ?? null}
          onChange={(name) => sensitivityViewState.set(session, { state: name })}
        />
      </div>
      <Section title={title}>
        <Chart label={title} figure={data?.charts.tornado} error={error} />
        {data && <p className="callout">{data.summary}</p>}
      </Section>
    </>
  );
}
