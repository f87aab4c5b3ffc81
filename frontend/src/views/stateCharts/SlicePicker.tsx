import type { StateVariable } from "@/document/types";
import { useSession } from "@/session/session";
import { SelectField } from "@/shared/SelectField";
import type { Slice } from "./slice";
import { sliceViewState } from "./viewState";

interface Props {
  readonly variables: readonly StateVariable[];
  readonly slice: Slice;
}

/** Chooses the two variables on the axes, and the values of the others. */
export function SlicePicker({ variables, slice: { x, y, fixed } }: Props) {
  const session = useSession();
  if (y === null || variables.length <= 2) return null;
  const axisOptions = variables.map(({ name }) => [name, name] as const);
  function fixVariable(name: string, value: number | string) {
    const pairs = Object.entries({ ...fixed, [name]: value }).map(([key, each]) => [
      key,
      String(each),
    ]);
    sliceViewState.set(session, { x, y, fixed: String(new URLSearchParams(pairs)) });
  }
  return (
    <fieldset className="slice-picker" aria-label="Slice of the states">
      <SelectField
        label="Horizontal"
        options={axisOptions}
        value={x}
        onChange={(name) => sliceViewState.set(session, { x: name, y: name === y ? x : y })}
      />
      <SelectField
        label="Vertical"
        options={axisOptions}
        value={y}
        onChange={(name) => sliceViewState.set(session, { x: name === x ? y : x, y: name })}
      />
      {variables
        .filter(({ name }) => name !== x && name !== y)
        .map(({ name, values }) => (
          <SelectField
            key={name}
            label={name}
            options={values.map((value) => [value, String(value)] as const)}
            value={fixed[name] ?? ""}
            onChange={(value) => fixVariable(name, value)}
          />
        ))}
    </fieldset>
  );
}
