import { type ReactNode, useState } from "react";
import { Name } from "@/scene/Name";

const MAX_LISTED_STATES = 100;

interface PickerProps {
  /** The first word of the summary. */
  readonly prefix: string;
  readonly label: string;
  readonly isOpen?: boolean;
  readonly names: string[];
  readonly selectedNames: string[];
  readonly onChange: (selectedNames: string[]) => void;
}

export function StatePicker({
  prefix,
  label,
  isOpen,
  names,
  selectedNames,
  onChange,
}: PickerProps) {
  const [search, setSearch] = useState("");
  const matchingNames = names.filter((name) => name.toLowerCase().includes(search.toLowerCase()));
  const isAllSelected = selectedNames.length === names.length;
  return (
    <details className="asked-states" open={isOpen}>
      <summary>
        {prefix} {isAllSelected ? "all" : `${selectedNames.length} of the ${names.length}`} states
      </summary>
      <div className="copy-field">
        <input
          type="search"
          className="field"
          aria-label="Find a state"
          placeholder="Find a state"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <button
          type="button"
          className="button outlined"
          onClick={() => onChange(isAllSelected ? [] : names)}
        >
          {isAllSelected ? "Tick none" : "Tick all"}
        </button>
      </div>
      <fieldset className="checkbox-group" aria-label={label}>
        {matchingNames.slice(0, MAX_LISTED_STATES).map((name) => (
          <ItemCheckbox key={name} item={name} checkedItems={selectedNames} onChange={onChange}>
            <Name name={name} />
          </ItemCheckbox>
        ))}
      </fieldset>
      {matchingNames.length > MAX_LISTED_STATES && (
        <p className="muted">
          Search to reach the other {matchingNames.length - MAX_LISTED_STATES}.
        </p>
      )}
    </details>
  );
}

interface ItemCheckboxProps<Item> {
  readonly item: Item;
  readonly checkedItems: Item[];
  readonly onChange: (checkedItems: Item[]) => void;
  readonly children: ReactNode;
}

export function ItemCheckbox<Item>({
  item,
  checkedItems,
  onChange,
  children,
}: ItemCheckboxProps<Item>) {
  return (
    <label className="check">
      <input
        type="checkbox"
        checked={checkedItems.includes(item)}
        onChange={({ target }) =>
          onChange(
            target.checked
              ? [...checkedItems, item]
              : checkedItems.filter((other) => other !== item),
          )
        }
      />
      {children}
    </label>
  );
}
