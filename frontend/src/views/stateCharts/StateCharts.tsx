import "./stateCharts.css";
import { api, readResponseBody } from "@/api/client";
import { getDrawing, useEditor } from "@/session/editor";
import { useIsStale } from "@/session/results/freshness";
import { useOverlay, type ValueOverlay } from "@/session/results/overlay";
import { ResultBoundary } from "@/session/results/ResultBoundary";
import { isSolved, type Solved, useSolver } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";
import { useSession } from "@/session/session";
import { useView } from "@/session/view/view";
import { useHasHiddenValues } from "@/session/visibility";
import { HIDDEN_VALUES_NOTICE } from "@/session/visibilityGuard";
import { Chart } from "@/shared/charts/Chart";
import { SlicePicker } from "./SlicePicker";
import { getRequestedSlice } from "./slice";
import { sliceViewState } from "./viewState";

interface Props {
  /** Called with the id of a clicked state. */
  readonly onSelectState?: (id: string) => void;
}

/** The values and the policy against the state variables, for the solution or the current step. */
export default function StateCharts(props: Props) {
  const result = useSolver((solver) => solver.result);
  const overlay = useOverlay();
  const isStepping = useView((view) => view.sweep !== null);
  if (useHasHiddenValues()) return <div className="state-charts">{HIDDEN_VALUES_NOTICE}</div>;
  // Until a step has loaded, the exact values must not be displayed in its place.
  if (!isSolved(result) || (isStepping && !overlay)) {
    return (
      <div className="state-charts">
        {result?.problems.length ? (
          <p className="muted">The charts appear once the model has no problems.</p>
        ) : null}
      </div>
    );
  }
  return (
    <ResultBoundary className="state-charts">
      <Figures {...props} solved={overlay?.solved ?? result} overlay={overlay} />
    </ResultBoundary>
  );
}

function Figures({
  solved,
  overlay,
  onSelectState,
}: Props & { readonly solved: Solved; readonly overlay?: ValueOverlay }) {
  const session = useSession();
  const valueSource = useView((view) => view.valueSource);
  const { summary } = solved.request.drawing;
  const variables = summary?.variables ?? [];
  const requestedSlice = getRequestedSlice(variables, sliceViewState.useState());
  const isStepStale = useIsStale();
  const selectedName = useEditor(
    ({ drawing, selection }) => drawing.states.find(({ id }) => selection.has(id))?.name,
  );
  // The numbers are sent where the page has them, so that the server does not solve again.
  const numbers = overlay ?? (valueSource === "optimal" ? solved.solution.optimal : undefined);
  const actions = numbers?.actions as Record<string, string[]> | undefined;
  const { data, error } = useResult({
    name: "state-charts",
    request: solved.request,
    settings: { of: valueSource, values: numbers?.values, actions, ...requestedSlice },
    fetch: (body, signal) => readResponseBody(api.POST("/api/state_charts/", { body, signal })),
  });
  function selectState(name: string) {
    const state = getDrawing(session).states.find((candidate) => candidate.name === name);
    if (state) onSelectState?.(state.id);
  }
  // The picker shows a new choice at once, and takes the server's defaults from the response.
  const slice = requestedSlice
    ? { ...requestedSlice, fixed: { ...data?.fixed, ...requestedSlice.fixed } }
    : data;
  const pointProps = { onSelectPoint: selectState, selectedPoint: selectedName };
  return (
    <>
      {slice && <SlicePicker variables={variables} slice={slice} />}
      <div className="state-figures" data-stale={isStepStale} data-heat-maps={variables.length > 1}>
        <Chart label="Values by state" figure={data?.charts.values} error={error} {...pointProps} />
        {data?.charts.policy && (
          <Chart label="Policy by state" figure={data.charts.policy} {...pointProps} />
        )}
      </div>
    </>
  );
}
