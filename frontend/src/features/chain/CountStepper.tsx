import { PagerButton } from "@/shared/PagerButton";
import { IntegerField } from "@/views/runs/IntegerField";

interface Props {
  symbol: string;
  labels: { field: string; decrement: string; increment: string };
  count: number;
  maxCount?: number;
  onChange: (count: number) => void;
}

/** A field for a number of steps, between buttons that change it by one. */
export function CountStepper({ symbol, labels, count, maxCount, onChange }: Props) {
  const renderButton = (nextCount: number, label: string, direction: "previous" | "next") => (
    <PagerButton
      {...{ label, direction }}
      disabled={nextCount < 0 || nextCount > (maxCount ?? Infinity)}
      onClick={() => onChange(nextCount)}
    />
  );
  return (
    <div className="count-stepper">
      <var aria-hidden>{symbol}</var>
      {renderButton(count - 1, labels.decrement, "previous")}
      <IntegerField
        label={labels.field}
        className="number"
        value={count}
        max={maxCount}
        onCommit={onChange}
      />
      {renderButton(count + 1, labels.increment, "next")}
    </div>
  );
}
