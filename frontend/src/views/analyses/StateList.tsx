import type { Solved } from "@/session/results/solver";
import { ExpandableList } from "./ExpandableList";
import { StateReference } from "./StateReference";

interface Props {
  solved: Solved;
  names: readonly string[];
  initialCount: number;
  label?: string;
}

/** An expandable list of links to the states called `names`. */
export function StateList({ solved, names, ...listProps }: Props) {
  return (
    <ExpandableList {...listProps} items={names}>
      {(name) => (
        <li key={name}>
          <StateReference solved={solved} name={name} />
        </li>
      )}
    </ExpandableList>
  );
}
