import { EMPTY_DRAWING } from "@/document/drawing";
import type { GridSpec } from "@/document/types";
import { EMPTY_ANNOTATIONS } from "../annotations";
import { expandBox, formatViewBox } from "../geometry/box";
import { GridFigure } from "./GridFigure";
import { getGridBounds } from "./geometry";
import { buildTiles } from "./tiles";

const NO_LAYERS = { probabilities: false, rewards: false, values: false, q: false, policy: false };
/** With more cells, floor cells are omitted, because their borders would merge into grey. */
const MAX_CELLS_WITH_FLOOR = 400;

/** A thumbnail rendered from `spec` alone, without expanding the grid. */
export function GridThumbnail({ spec }: { readonly spec: GridSpec }) {
  const tiles = buildTiles(spec, EMPTY_DRAWING, EMPTY_ANNOTATIONS, NO_LAYERS);
  const visibleTiles =
    tiles.length > MAX_CELLS_WITH_FLOOR ? tiles.filter(({ kind }) => kind !== "floor") : tiles;
  const bounds = getGridBounds(spec);
  return (
    <svg viewBox={formatViewBox(expandBox(bounds, 0.14 * bounds.height))} aria-hidden="true">
      <GridFigure spec={spec} tiles={visibleTiles} detail="shapes" />
    </svg>
  );
}
