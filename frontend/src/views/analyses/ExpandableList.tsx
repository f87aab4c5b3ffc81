import "./analysis.css";
import { type ReactNode, useState } from "react";

interface Props<Item> {
  items: readonly Item[];
  initialCount: number;
  label?: string;
  className?: string;
  /** Renders an item's `li` element. */
  children: (item: Item) => ReactNode;
}

/** Lists the first `initialCount` items, with a button that shows four times as many. */
export function ExpandableList<Item>({
  items,
  initialCount,
  label,
  className = "",
  children,
}: Props<Item>) {
  const [visibleCount, setVisibleCount] = useState(initialCount);
  return (
    <ul className={`expandable-list ${className}`} aria-label={label}>
      {items.slice(0, visibleCount).map(children)}
      {items.length > visibleCount && (
        <li>
          <button
            type="button"
            className="link muted"
            onClick={() => setVisibleCount(4 * visibleCount)}
          >
            and {items.length - visibleCount} more
          </button>
        </li>
      )}
    </ul>
  );
}
