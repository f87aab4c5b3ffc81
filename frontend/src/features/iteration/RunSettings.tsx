import type { State } from "@/document/types";
import { useStatePagination } from "@/editor/inspector/useStatePagination";
import { TextField } from "@/session/controls/TextField";
import type { Solved } from "@/session/results/solver";
import { type Session, useSession } from "@/session/session";
import { useView, viewState } from "@/session/view/view";
import { SelectField } from "@/shared/SelectField";
import { IntegerField } from "@/views/runs/IntegerField";
import { isSweepAlgorithm, type TracedAlgorithm } from "@/views/runs/run";
import { SettingRow } from "@/views/runs/SettingRow";
import { sweepViewState } from "@/views/runs/viewState";

const MAX_DEPTH = 999;

const ORDERS = [
  ["synchronous", "Synchronous"],
  ["in_place", "In place"],
] as const;

const STEP_UNITS = [
  [false, "Sweep"],
  [true, "Single backup"],
] as const;

const Q_OPTIONS = [
  [false, "From the previous sweep"],
  [true, "One-step lookahead"],
] as const;

export function RunSettings({ solved, algorithm }: { solved: Solved; algorithm: TracedAlgorithm }) {
  const session = useSession();
  const order = sweepViewState.useState((view) => view.order);
  const byBackup = useView((view) => view.byBackup);
  if (algorithm === "policy_iteration") return null;
  return (
    <div className="run-settings">
      <SelectField
        label="Order"
        options={ORDERS}
        value={order}
        onChange={(order) => sweepViewState.set(session, { order })}
      />
      {isSweepAlgorithm(algorithm) ? (
        <SelectField
          label="Step by"
          options={STEP_UNITS}
          value={byBackup}
          onChange={(byBackup) => viewState.set(session, { byBackup, part: 0 })}
        />
      ) : (
        <DepthField />
      )}
      {isSweepAlgorithm(algorithm) && <LookaheadField />}
      <InitialValuesField states={solved.request.drawing.states} />
    </div>
  );
}

function LookaheadField() {
  const session = useSession();
  return (
    <SelectField
      label="q-values"
      options={Q_OPTIONS}
      value={sweepViewState.useState((view) => view.lookahead)}
      onChange={(lookahead) => sweepViewState.set(session, { lookahead })}
    />
  );
}

function DepthField() {
  const session = useSession();
  const depth = sweepViewState.useState((view) => view.depth);
  return (
    <SettingRow label="Depth">
      <div className="row">
        <IntegerField
          label="Depth"
          className="number"
          min={1}
          max={MAX_DEPTH}
          value={depth}
          onCommit={(depth) => {
            sweepViewState.set(session, { depth });
            viewState.set(session, { part: 0 });
          }}
        />
        <span className="muted">sweeps of each policy</span>
      </div>
    </SettingRow>
  );
}

function InitialValuesField({ states }: { states: readonly State[] }) {
  const session = useSession();
  const initialValue = sweepViewState.useState((view) => view.initialValue);
  const initialOverrides = sweepViewState.useState((view) => view.initialOverrides);
  const overrides = new Map(Object.entries(initialOverrides));
  const overrideCount = states.filter(({ name }) => overrides.get(name)).length;
  const { rows, pager } = useStatePagination(states);
  return (
    <div className="run-setting run-start">
      <span>Initial value</span>
      <TextField
        label="Initial value"
        permission="inspect"
        className="number"
        placeholder="0"
        value={initialValue}
        onCommit={(text) => sweepViewState.set(session, { initialValue: text })}
      />
      <details>
        <summary>{overrideCount > 0 ? `except in ${overrideCount}` : "in every state"}</summary>
        {rows.map(({ state: { id, name } }) => (
          <SettingRow key={id} label={name}>
            <TextField
              label={`Initial value of ${name}`}
              permission="inspect"
              className="number"
              placeholder={initialValue || "0"}
              value={overrides.get(name) ?? ""}
              onCommit={(text) => setInitialOverride(session, name, text)}
            />
          </SettingRow>
        ))}
        {pager}
      </details>
    </div>
  );
}

function setInitialOverride(session: Session, name: string, text: string): void {
  const entries = Object.entries({ ...sweepViewState.get(session).initialOverrides, [name]: text });
  sweepViewState.set(session, {
    initialOverrides: Object.fromEntries(entries.filter(([, value]) => value !== "")),
  });
}
