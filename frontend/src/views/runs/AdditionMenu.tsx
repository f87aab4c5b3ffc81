import "./runs.css";

interface Props<Value> {
  label: string;
  options: readonly (readonly [value: Value, text: string])[];
  onAdd: (value: Value) => void;
}

/** A `select` element that adds the chosen option to a list, and then reads "Add…" again. */
export function AdditionMenu<Value>({ label, options, onAdd }: Props<Value>) {
  return (
    <select
      className="field addition-menu"
      aria-label={label}
      value=""
      onChange={({ target }) => {
        const option = options[Number(target.value)];
        if (option) onAdd(option[0]);
      }}
    >
      <option value="" hidden>
        Add…
      </option>
      {options.map(([, text], index) => (
        <option key={index} value={index}>
          {text}
        </option>
      ))}
    </select>
  );
}
