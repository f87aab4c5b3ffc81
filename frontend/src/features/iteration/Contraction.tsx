import { api, readResponseBody } from "@/api/client";
import { TextField } from "@/session/controls/TextField";
import type { Solved } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";
import { type Session, useSession } from "@/session/session";
import { showSweep } from "@/session/stepping";
import { Chart } from "@/shared/charts/Chart";
import { Section } from "@/shared/Section";
import { useSweepCursor } from "@/views/runs/RunCharts";
import {
  buildInitialValues,
  CHART_DEBOUNCE_MS,
  isSweepAlgorithm,
  type RunParameters,
  useRunParameters,
} from "@/views/runs/run";
import { SettingRow } from "@/views/runs/SettingRow";
import { SummaryList } from "@/views/runs/SummaryList";
import { sweepViewState } from "@/views/runs/viewState";
import { iterationViewState } from "./viewState";

const RUN_SYMBOLS = ["V₁", "V₂"];

export function Contraction({ solved }: { solved: Solved }) {
  const session = useSession();
  const run = useRunParameters(solved);
  const { data, error } = useContraction(solved, run);
  const secondInitialValue = iterationViewState.useState((view) => view.secondInitialValue);
  const cursorProps = useSweepCursor(solved, run.algorithm);
  const upperBound = data?.upper_start;
  return (
    <Section title="Two initial values" aside="V₁ is the one above">
      <SettingRow label="V₂">
        <div className="row">
          <TextField
            label="Second initial value"
            permission="inspect"
            className="number"
            placeholder={data && String(upperBound ?? 1)}
            value={secondInitialValue}
            onCommit={(secondInitialValue) =>
              iterationViewState.set(session, { secondInitialValue })
            }
          />
          <span className="muted">
            {upperBound && !secondInitialValue ? "an upper bound on the values" : "in every state"}
          </span>
        </div>
      </SettingRow>
      <Chart
        label="The distance between the two runs, and its bound"
        figure={data?.charts.distance}
        error={error}
        {...cursorProps}
      />
      {data && (
        <>
          <p className="callout">{data.summary}</p>
          <Chart label="One state in both runs" figure={data.charts.meeting} {...cursorProps} />
          <SummaryList
            runs={data.monotonicity.map((summary, index) => ({
              name: `From ${RUN_SYMBOLS[index]}`,
              summary,
            }))}
          />
        </>
      )}
      {upperBound && (
        <>
          <p className="muted">
            No value can exceed {upperBound}, even with the largest reward at every step. A sweep
            from there raises no value, and so no later one does.
          </p>
          <button
            type="button"
            className="button outlined"
            onClick={() => startFromUpperBound(session, upperBound)}
          >
            Step down from {upperBound}
          </button>
        </>
      )}
    </Section>
  );
}

function startFromUpperBound(session: Session, upperBound: number): void {
  sweepViewState.set(session, { initialValue: String(upperBound), initialOverrides: {} });
  iterationViewState.set(session, { secondInitialValue: "0" });
  showSweep(session, 0);
}

function useContraction({ request }: Solved, run: RunParameters) {
  const second = iterationViewState.useState((view) => view.secondInitialValue);
  const settings = {
    algorithm: isSweepAlgorithm(run.algorithm) ? run.algorithm : "value_iteration",
    order: run.order,
    initial: run.initial,
    second: second ? buildInitialValues(request.drawing, second) : undefined,
  };
  return useResult({
    name: "contraction",
    request,
    settings,
    debounceMs: CHART_DEBOUNCE_MS,
    fetch: (body, signal) => readResponseBody(api.POST("/api/contraction/", { body, signal })),
  });
}
