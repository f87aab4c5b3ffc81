import type { Drawing } from "@/document/types";

/** Above this state count, several states map to each row and column. */
const MAX_ROWS = 60;

/** The sparsity pattern of the transition matrix, used as the thumbnail of a large model. */
export function SparsityThumbnail({
  drawing: { states, actions, outcomes },
}: {
  drawing: Drawing;
}) {
  const rowCount = Math.min(states.length, MAX_ROWS);
  const rowByState = new Map(
    states.map(({ id }, index) => [id, Math.floor((index * rowCount) / states.length)]),
  );
  const rowByAction = new Map(actions.map(({ id, state }) => [id, rowByState.get(state)]));
  const entryPaths = new Set(
    outcomes.map(
      ({ action, to }) => `M${rowByState.get(to)} ${rowByAction.get(action)}h.8v.8h-.8z`,
    ),
  );
  const margin = rowCount / 12;
  const size = rowCount + 2 * margin;
  return (
    <svg viewBox={`${-margin} ${-margin} ${size} ${size}`} aria-hidden="true">
      <rect width={rowCount} height={rowCount} fill="var(--accent-soft)" />
      <path d={[...entryPaths].join("")} fill="var(--accent)" />
    </svg>
  );
}
