import "./grid-figure.css";
import { memo } from "react";
import { type Cell, formatAddress, getWind, parseAddress } from "@/document/grid/spec";
import type { GridSpec, Id } from "@/document/types";
import { formatPoint, toSvgPath } from "../geometry/curve";
import {
  CELL_SIZE,
  computeJumpArrow,
  getCellBox,
  getCellsBox,
  getMovesCaptionBox,
  WIND_HEIGHT,
} from "./geometry";
import { type DetailLevel, fitFontSize, TileShape } from "./TileShape";
import type { Tile } from "./tiles";

interface Props {
  readonly spec: GridSpec;
  readonly tiles: readonly Tile[];
  readonly detail: DetailLevel;
  /** The result of `describeMoves`. */
  readonly movesCaption?: string;
  readonly selection?: ReadonlySet<Id>;
  /** The address of the cell that is the grid's tab stop. */
  readonly cursor?: string;
  /** True if the values were computed for an earlier version of the grid. */
  readonly stale?: boolean;
}

/** Renders a grid world as SVG from its props alone, so that exports and thumbnails can use it. */
export const GridFigure = memo(function GridFigure(props: Props) {
  const { spec, tiles, detail, movesCaption, selection, cursor, stale } = props;
  const isSelected = ({ state }: Tile) => Boolean(state && selection?.has(state));
  // Fading the whole figure avoids restyling each of the thousands of cells of a large grid.
  const staleAttribute = detail === "shapes" ? "data-faded" : "data-stale";
  return (
    <g className="grid-figure" data-detail={detail} {...{ [staleAttribute]: stale || undefined }}>
      {tiles.map((tile) => (
        <TileShape
          key={formatAddress(tile)}
          tile={tile}
          detail={detail}
          selected={isSelected(tile)}
          isTabStop={formatAddress(tile) === cursor}
        />
      ))}
      <rect className="edge" {...getCellsBox(spec)} />
      <Wind spec={spec} />
      {movesCaption && <MovesCaption spec={spec} text={movesCaption} />}
      {Object.entries(spec.jumps ?? {}).map(([from, { to }]) => (
        <JumpArrow key={from} from={parseAddress(from)} to={parseAddress(to)} />
      ))}
      {tiles.filter(isSelected).map((tile) => (
        <rect key={formatAddress(tile)} className="selection-outline" {...getCellBox(tile)} />
      ))}
    </g>
  );
});

/** Each column's wind strength, below the column, with an arrow in the wind's direction. */
function Wind({ spec }: { readonly spec: GridSpec }) {
  const y = getCellsBox(spec).height + WIND_HEIGHT / 2;
  return getWind(spec).map((strength, index) => {
    const [column, sign] = [index + 1, Math.sign(strength)];
    return (
      // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: an SVG group is not interactive
      <g
        key={column}
        className="wind"
        role="img"
        aria-label={`Wind ${strength} in column ${column}`}
        transform={`translate(${(column - 0.5) * CELL_SIZE},${y})`}
      >
        {sign !== 0 && <path d="M-20,18V-16m-10,11l10,-12l10,12" transform={`scale(1,${sign})`} />}
        <text x={sign === 0 ? 0 : 12} fontSize={36}>
          {Math.abs(strength)}
        </text>
      </g>
    );
  });
}

function MovesCaption({ spec, text }: { readonly spec: GridSpec; readonly text: string }) {
  const { y, width, height } = getMovesCaptionBox(spec);
  return (
    <text x={width / 2} y={y + 0.55 * height} fontSize={fitFontSize(text, 0.55 * height, width)}>
      {text}
    </text>
  );
}

function JumpArrow({ from, to }: { readonly from: Cell; readonly to: Cell }) {
  const arrow = computeJumpArrow(from, to);
  if (!arrow) return null;
  return (
    <g className="jump">
      <path d={toSvgPath(arrow.line)} />
      <path className="point" d={`M${[arrow.tip, ...arrow.barbs].map(formatPoint).join(" ")}Z`} />
    </g>
  );
}
