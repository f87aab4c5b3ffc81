import type { ComponentProps } from "react";
import { TextField } from "@/session/controls/TextField";
import { type IntegerRange, validateInteger } from "./validateInteger";

type FieldProps = Omit<ComponentProps<typeof TextField>, "value" | "onCommit" | "validate">;

interface Props extends FieldProps, IntegerRange {
  value: number | null | undefined;
  onCommit: (value: number) => void;
  /** Called when the field is emptied. Without it, an empty field is invalid. */
  onClear?: () => void;
}

/** A text field for a whole number. Viewers can edit it, unless `permission` is given. */
export function IntegerField({ value, min, max, onCommit, onClear, ...fieldProps }: Props) {
  return (
    <TextField
      permission="inspect"
      {...fieldProps}
      value={String(value ?? "")}
      validate={(text) =>
        text === "" && onClear ? undefined : validateInteger(text, { min, max })
      }
      onCommit={(text) => (text === "" ? onClear?.() : onCommit(Number(text)))}
    />
  );
}
