import { TextField } from "@/session/controls/TextField";
import type { SolvedProps } from "@/session/registry";
import type { Solved } from "@/session/results/solver";
import { useSession } from "@/session/session";
import { Chart } from "@/shared/charts/Chart";
import { Section } from "@/shared/Section";
import { SelectField } from "@/shared/SelectField";
import { Notes } from "@/views/Diagnostics";
import { SettingRow } from "@/views/runs/SettingRow";
import { useStepCursor } from "@/views/runs/useStepCursor";
import BoundsChart from "./BoundsChart";
import {
  type RelativeIteration,
  useReferenceState,
  useRelativeIteration,
} from "./useRelativeIteration";
import { relativeIterationViewState } from "./viewState";

const DAMPING_OPTIONS = [
  [null, "If periodic"],
  [false, "Never"],
  [true, "Always"],
] as const;

export default function RelativeIterationPanel({ solved, valueSource }: SolvedProps) {
  const session = useSession();
  const { data: run } = useRelativeIteration(solved);
  const cursorProps = useStepCursor();
  const damped = relativeIterationViewState.useState((view) => view.damped);
  return (
    <>
      <div className="run-settings">
        <SelectField
          label="Damping"
          options={DAMPING_OPTIONS}
          value={damped}
          onChange={(damped) => relativeIterationViewState.set(session, { damped })}
        />
        <ReferenceStateField solved={solved} run={run} />
      </div>
      <BoundsChart solved={solved} valueSource={valueSource} />
      {run && (
        <Section title="Span" aside="upper minus lower bound">
          <Chart label="The span, sweep by sweep" figure={run.charts.span} {...cursorProps} />
          <p className="callout">{run.summary}</p>
          <Notes solved={run.solved} notes={run.notes} />
        </Section>
      )}
    </>
  );
}

function ReferenceStateField({ solved, run }: { solved: Solved; run?: RelativeIteration }) {
  const session = useSession();
  const { states } = solved.solution;
  return (
    <SettingRow label="Reference">
      <TextField
        label="Reference state"
        permission="inspect"
        placeholder={run && (run.reference ?? "the end of an episode")}
        value={useReferenceState(solved) ?? ""}
        validate={(name) =>
          name === "" || states.includes(name) ? undefined : "Type the name of a state."
        }
        onCommit={(referenceState) => relativeIterationViewState.set(session, { referenceState })}
      />
    </SettingRow>
  );
}
