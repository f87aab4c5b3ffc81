import { endMerging } from "../editor";
import { useSession } from "../session";

interface Props {
  label: string;
  /** From 0 to 1 in hundredths, when omitted. */
  range?: { readonly min: number; readonly max: number; readonly step: number };
  value: number;
  onChange: (hundredths: number, value: number) => void;
}

const UNIT_RANGE = { min: 0, max: 1, step: 0.01 };

/** Pointer release or blur ends the undo step. */
export function Slider({ label, range = UNIT_RANGE, value, onChange }: Props) {
  const session = useSession();
  const ratio = Math.max(0, (value - range.min) / (range.max - range.min));
  return (
    <input
      type="range"
      className="slider"
      aria-label={label}
      {...range}
      value={value}
      style={{ backgroundSize: `${100 * ratio}% 4px, 100% 4px` }}
      onChange={({ target }) =>
        onChange(Math.round(100 * target.valueAsNumber), target.valueAsNumber)
      }
      onPointerUp={() => endMerging(session)}
      onBlur={() => endMerging(session)}
    />
  );
}
