import type { NumberStyle } from "@/shared/numbers";
import { pluralize } from "@/shared/pluralize";
import { setNumberStyle, usePreferences } from "@/shared/preferences";

const FRACTION_OPTIONS: readonly { fractions: NumberStyle["fractions"]; label: string }[] = [
  { fractions: "short", label: "Short fractions" },
  { fractions: "all", label: "All fractions" },
  { fractions: "none", label: "Decimals" },
];
const DECIMAL_PLACE_OPTIONS = [0, 1, 2, 3, 4, 6, 8];

export function NumberStylePicker() {
  const { fractions, places } = usePreferences((preferences) => preferences.numbers);
  return (
    <div className="number-style">
      <select
        aria-label="Number format"
        value={fractions}
        onChange={({ target }) =>
          setNumberStyle({
            fractions: FRACTION_OPTIONS[target.selectedIndex]?.fractions ?? fractions,
          })
        }
      >
        {FRACTION_OPTIONS.map((option) => (
          <option key={option.fractions} value={option.fractions}>
            {option.label}
          </option>
        ))}
      </select>
      <select
        aria-label="Decimal places"
        value={places}
        onChange={({ target }) => setNumberStyle({ places: Number(target.value) })}
      >
        {DECIMAL_PLACE_OPTIONS.map((count) => (
          <option key={count} value={count}>
            {pluralize(count, "place")}
          </option>
        ))}
      </select>
    </div>
  );
}
