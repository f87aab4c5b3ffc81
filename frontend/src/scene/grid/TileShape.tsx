import { memo } from "react";
import { formatAddress } from "@/document/grid/spec";
import { getTintColor } from "../tint";
import { CELL_SIZE, getCellCenter, getQOffset } from "./geometry";
import { buildPolicyArrowsPath } from "./policyArrows";
import { hasDiagonals, type Tile } from "./tiles";

const HALF_CELL = CELL_SIZE / 2;
export const FRAMED_KINDS = new Set(["start", "goal", "pit", "penalty", "target"]);
const HATCHING_PATH = [-3, -2, -1, 0, 1, 2, 3]
  .map((lineIndex) => {
    const length = CELL_SIZE * (1 - Math.abs(lineIndex) / 4);
    const [x, y] =
      lineIndex < 0 ? [-HALF_CELL, length - HALF_CELL] : [HALF_CELL - length, HALF_CELL];
    return `M${x},${y}l${length},${-length}`;
  })
  .join("");

/** The level of detail, which depends on a cell's size on screen. */
export type DetailLevel = "shapes" | "compact" | "values" | "all";

export function getDetailLevel(cellSizePx: number): DetailLevel {
  if (cellSizePx < 22) return "shapes";
  return cellSizePx < 34 ? "compact" : cellSizePx < 80 ? "values" : "all";
}

/** The maximum font size and width of a cell's central number. */
const NUMBER_LIMITS = {
  shapes: [0, 0],
  compact: [58, 128],
  values: [34, 96],
  all: [27, 96],
} as const satisfies Record<DetailLevel, readonly [number, number]>;
/** In a compact cell, a longer value takes the space of the policy's arrows. */
const MAX_COMPACT_LENGTH = 3;

interface Props {
  readonly tile: Tile;
  readonly detail: DetailLevel;
  readonly selected: boolean;
  /** True for the one cell of the grid that is in the tab order. */
  readonly isTabStop: boolean;
}

export const TileShape = memo(function TileShape({ tile, detail, selected, isTabStop }: Props) {
  const { kind, actions } = tile;
  const { x, y } = getCellCenter(tile);
  const showsQ = detail === "all" && actions.some(({ q }) => q);
  const value = detail === "shapes" ? "" : tile.value;
  const arrowActions = showsQ ? actions.filter(({ action }) => action !== "stay") : actions;
  const fillsCell = detail === "compact" && value.length > MAX_COMPACT_LENGTH;
  const arrows = !fillsCell && buildPolicyArrowsPath(arrowActions, !value && !showsQ);
  const [maxFontSize, maxWidth] = NUMBER_LIMITS[detail];
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
    <g
      className={`cell ${kind}`}
      transform={`translate(${x},${y})`}
      role="button"
      tabIndex={isTabStop ? 0 : -1}
      aria-label={tile.description}
      aria-pressed={selected}
      data-cell={formatAddress(tile)}
      data-id={tile.state}
    >
      <rect className="tile-background" {...getInsetSquare(0)} fill={getTintColor(tile.tint)} />
      {kind === "cliff" && <path className="hatching" d={HATCHING_PATH} />}
      {FRAMED_KINDS.has(kind) && !tile.hasProblem && (
        <rect
          className="frame"
          {...getInsetSquare(detail === "shapes" || detail === "compact" ? 8 : 3.5)}
        />
      )}
      {tile.hasProblem && <rect className="problem" {...getInsetSquare(3.5)} />}
      {tile.highlighted && <rect className="highlight" {...getInsetSquare(5)} />}
      {arrows && (
        <path className={actions.some(({ best }) => best) ? "best" : "policy-arrows"} d={arrows} />
      )}
      {value && !showsQ && (
        <text className="value" fontSize={fitFontSize(value, maxFontSize, maxWidth)}>
          {value}
        </text>
      )}
      {showsQ && <ActionValues tile={tile} />}
      {kind === "cliff" && detail !== "shapes" && (
        <text
          className="cliff-reward"
          fontSize={fitFontSize(tile.reward, detail === "compact" ? maxFontSize : 27, 96)}
        >
          {tile.reward}
        </text>
      )}
      {kind !== "cliff" && detail === "all" && <CornerLabels tile={tile} />}
      {kind !== "cliff" && detail === "values" && tile.shortCaption && (
        <text className="caption" x={11 - HALF_CELL} y={HALF_CELL - 24} fontSize={28}>
          {tile.shortCaption}
        </text>
      )}
    </g>
  );
});

function CornerLabels({ tile: { name, reward, caption } }: { readonly tile: Tile }) {
  return (
    <>
      <text
        className="name"
        x={10 - HALF_CELL}
        y={17 - HALF_CELL}
        fontSize={fitFontSize(name, 14, 48)}
      >
        {name}
      </text>
      {reward && (
        <text
          className="reward"
          x={HALF_CELL - 10}
          y={18 - HALF_CELL}
          fontSize={fitFontSize(reward, 17, 52)}
        >
          {reward}
        </text>
      )}
      {caption && (
        <text
          className="caption"
          x={9 - HALF_CELL}
          y={HALF_CELL - 17}
          fontSize={Math.max(12, fitFontSize(caption, 16, 47))}
        >
          {caption}
        </text>
      )}
    </>
  );
}

/** Draws each q-value on the side of its action's direction, and the state value in a corner. */
function ActionValues({ tile }: { readonly tile: Tile }) {
  const { actions, value } = tile;
  const isKing = hasDiagonals(tile);
  return (
    <>
      {actions.map(({ action, q, best }) => {
        const { x, y } = getQOffset(action, isKing);
        return (
          <text
            key={action}
            className={best ? "q best" : "q"}
            x={CELL_SIZE * x}
            y={CELL_SIZE * y}
            fontSize={fitFontSize(q, 14, isKing ? 36 : 44)}
          >
            {action === "stay" && !isKing ? `stay ${q}` : q}
          </text>
        );
      })}
      <text
        className="value aside"
        x={HALF_CELL - 8}
        y={HALF_CELL - 17}
        fontSize={fitFontSize(value, 16, 50)}
      >
        {value}
      </text>
    </>
  );
}

function getInsetSquare(inset: number) {
  return {
    x: inset - HALF_CELL,
    y: inset - HALF_CELL,
    width: CELL_SIZE - 2 * inset,
    height: CELL_SIZE - 2 * inset,
  };
}

/** Returns `maxFontSize`, reduced if the estimated width of `text` would exceed `maxWidth`. */
export function fitFontSize(text: string, maxFontSize: number, maxWidth: number): number {
  return Math.min(maxFontSize, Math.floor(maxWidth / (0.56 * Math.max(text.length, 1))));
}
