/** Edits of the state order, which is the row order of the matrices. */

import type { Drawing, Id, State } from "./types";

/** States whose y coordinates differ by less than this belong to the same row. */
const ROW_HEIGHT = 60;

export function moveStateToIndex(drawing: Drawing, id: Id, index: number): Drawing {
  const movedStates = drawing.states.filter((state) => state.id === id);
  const otherStates = drawing.states.filter((state) => state.id !== id);
  return setStateOrder(drawing, otherStates.toSpliced(Math.max(index, 0), 0, ...movedStates));
}

/** Natural order: s2 comes before s10. */
export function sortStatesByName(drawing: Drawing): Drawing {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  // Braces only group a subscript, so s_{10} follows s_9.
  const getSortKey = (state: State) => state.name.replace(/[{}]/g, "");
  return setStateOrder(
    drawing,
    drawing.states.toSorted((a, b) => compare(getSortKey(a), getSortKey(b))),
  );
}

/** Sorts in row-major order: top to bottom, then left to right. */
export function sortStatesByPosition(drawing: Drawing): Drawing {
  const getX = (state: State) => state.position?.x ?? 0;
  const getY = (state: State) => state.position?.y ?? 0;
  let rowTop = Number.NEGATIVE_INFINITY;
  const statesWithRows = drawing.states
    .toSorted((a, b) => getY(a) - getY(b))
    .map((state) => {
      if (getY(state) - rowTop >= ROW_HEIGHT) rowTop = getY(state);
      return { state, row: rowTop };
    });
  statesWithRows.sort((a, b) => a.row - b.row || getX(a.state) - getX(b.state));
  return setStateOrder(
    drawing,
    statesWithRows.map(({ state }) => state),
  );
}

/** Sets the order to `states`, with undeclared ones last so that they shift no document index. */
export function setStateOrder(drawing: Drawing, states: readonly State[]): Drawing {
  const sorted = states.toSorted((a, b) => Number(!!a.undeclared) - Number(!!b.undeclared));
  const isUnchanged =
    sorted.length === drawing.states.length &&
    sorted.every((state, index) => state === drawing.states[index]);
  return isUnchanged ? drawing : { ...drawing, states: sorted };
}
