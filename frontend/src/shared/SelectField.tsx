import { groupBy } from "./groupBy";

interface Props<Value> {
  label: string;
  /** Options with the same `group` must be adjacent. */
  options: readonly (readonly [value: Value, text: string, group?: string])[];
  value: Value;
  onChange: (value: Value) => void;
}

/** A labelled `select` element for one setting of a run. */
export function SelectField<Value>({ label, options, value, onChange }: Props<Value>) {
  const groups = groupBy(options.entries(), ([, [, , group]]) => group);
  return (
    <label className="run-setting">
      <span>{label}</span>
      <select
        className="field"
        aria-label={label}
        value={options.findIndex(([optionValue]) => optionValue === value)}
        onChange={({ target }) => {
          const option = options[target.selectedIndex];
          if (option) onChange(option[0]);
        }}
      >
        {[...groups].map(([group, members]) => {
          const items = members.map(([index, [, text]]) => (
            <option key={index} value={index}>
              {text}
            </option>
          ));
          if (!group) return items;
          return (
            <optgroup key={group} label={group}>
              {items}
            </optgroup>
          );
        })}
      </select>
    </label>
  );
}
