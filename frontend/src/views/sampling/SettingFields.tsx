/** The setting fields that simulation and learning share. */

import "./sampling.css";
import { Dices } from "lucide-react";
import type { ReactNode } from "react";
import { TextField } from "@/session/controls/TextField";
import type { Solved } from "@/session/results/solver";
import { useSession } from "@/session/session";
import type { Slice } from "@/session/slice";
import { SelectField } from "@/shared/SelectField";
import { Tooltip } from "@/shared/Tooltip";
import type { Setting } from "./settings";
import { listStartStates } from "./startStates";
import { SAMPLING_SETTINGS, type SamplingView, samplingViewState } from "./viewState";

interface SettingFieldProps<Name> {
  name: Name;
  /** The visible label. Defaults to the setting's `label`. */
  children?: ReactNode;
  /** The text shown while the field's value is null. */
  defaultText?: string;
}

/** Creates a text field component for those fields of `slice` that have an entry in `settings`. */
export function createSettingField<State, Name extends keyof State>(
  slice: Slice<State>,
  settings: Readonly<Record<Name, Setting<State[NoInfer<Name>]>>>,
) {
  return function SettingField({ name, children, defaultText = "" }: SettingFieldProps<Name>) {
    const session = useSession();
    const value = slice.useState((state) => state[name]);
    const { label, parse, errorMessage } = settings[name];
    return (
      <div className="learn-setting" title={label}>
        <span>{children ?? label}</span>
        <TextField
          label={label}
          permission="inspect"
          className="number"
          placeholder="default"
          value={String(value ?? defaultText)}
          validate={(text) => (parse(text) === undefined ? errorMessage : undefined)}
          onCommit={(text) => slice.set(session, (state) => ({ ...state, [name]: parse(text) }))}
        />
      </div>
    );
  };
}

export const SamplingField = createSettingField(samplingViewState, SAMPLING_SETTINGS);

export function SeedField() {
  const session = useSession();
  return (
    <>
      <SamplingField name="seed" />
      <Tooltip label="Another seed">
        <button
          type="button"
          className="button small"
          aria-label="Another seed"
          onClick={() => samplingViewState.set(session, ({ seed }) => ({ seed: seed + 1 }))}
        >
          <Dices />
        </button>
      </Tooltip>
    </>
  );
}

export function StartStateField({ solved }: { solved: Solved }) {
  const session = useSession();
  const startState = samplingViewState.useState((view) => view.startState);
  const exploringStarts = samplingViewState.useState((view) => view.exploringStarts);
  const names = listStartStates(solved.request.drawing, startState);
  const buildStartSettings = (start: string | null): Partial<SamplingView> => ({
    startState: start ?? "",
    exploringStarts: start === null,
  });
  return (
    <SelectField<string | null>
      label="Start in"
      options={[
        ["", "The model’s start"],
        [null, "Any state"],
        ...names.map((name) => [name, name, "States"] as const),
      ]}
      value={exploringStarts ? null : names.includes(startState) ? startState : ""}
      onChange={(start) => samplingViewState.set(session, buildStartSettings(start))}
    />
  );
}
