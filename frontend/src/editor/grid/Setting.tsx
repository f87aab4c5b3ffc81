import "./settings.css";
import type { ComponentProps } from "react";
import { TextField } from "@/session/controls/TextField";
import { usePermission } from "@/session/permissions";

/** A numeric text field, preceded by the visible label `name`. */
export function NumberSetting({
  name,
  ...fieldProps
}: { name: string } & ComponentProps<typeof TextField>) {
  return (
    <div className="setting">
      <span aria-hidden>{name}</span>
      <TextField className="number" {...fieldProps} />
    </div>
  );
}

interface SelectSettingProps<Option> {
  label: string;
  value: Option;
  options: readonly (readonly [value: Option, text: string])[];
  onChange: (value: Option) => void;
}

export function SelectSetting<Option extends string>(props: SelectSettingProps<Option>) {
  const { label, value, options, onChange } = props;
  return (
    <label className="setting">
      {label}
      <select
        className="field"
        disabled={!usePermission("edit")}
        value={value}
        onChange={({ target }) => onChange(options[target.selectedIndex]?.[0] ?? value)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
