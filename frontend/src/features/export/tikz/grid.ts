/** Converts a grid world to TikZ. The cell in row r and column c is the node (rRcC), at (c, r). */

import { type Cell, findHeading, getGridSize, getWind, parseAddress } from "@/document/grid/spec";
import type { GridSpec, Point } from "@/document/types";
import { CELL_SIZE, computeJumpArrow, getCellCenter, getQOffset } from "@/scene/grid/geometry";
import { type DetailLevel, FRAMED_KINDS } from "@/scene/grid/TileShape";
import { hasDiagonals, type Tile } from "@/scene/grid/tiles";
import { formatFill, formatOptions, roundNumber, type TikzPicture } from "./source";
import { escapeLatex } from "./text";

/** The side length of a cell at each level of detail. */
const CELL_SIZES_CM = { all: 2.2, values: 1.3, compact: 1.3, shapes: 0.6 };

export function gridToTikz(
  gridSpec: GridSpec,
  tiles: readonly Tile[],
  detail: DetailLevel,
  movesCaption: string,
): TikzPicture {
  const side = CELL_SIZES_CM[detail];
  const { rows, columns } = getGridSize(gridSpec);
  const frame = `minimum size=${roundNumber(0.94 * side)}cm, inner sep=0pt, line width=${side}pt`;
  const head = `length=${roundNumber(3.2 * side)}pt, width=${roundNumber(5 * side)}pt`;
  const corner = "font=\\sffamily\\scriptsize, scale=0.85, inner sep=5pt";
  return {
    size: { width: columns * side, height: rows * side },
    options: [`x=${side}cm, y=-${side}cm`, "mdpink", "font=\\sffamily"],
    styles: {
      cell: `draw=mdpline!80, minimum size=${side}cm, inner sep=0pt, outer sep=0pt,
    font=\\sffamily\\bfseries\\${detail === "all" ? "large" : "small"}`,
      wall: "fill=mdpink!80",
      cliff: "fill=mdpline!25",
      start: `${frame}, draw=mdpline`,
      goal: `${frame}, draw=mdphigh`,
      pit: `${frame}, draw=mdplow`,
      target: `${frame}, draw=mdphigh, dashed`,
      penalty: `${frame}, draw=mdplow, dashed`,
      highlighted: `${frame}, draw=mdpbest!55, line width=4pt`,
      problem: `${frame}, draw=mdperror, dashed`,
      address: `${corner}, anchor=north west, text=mdpmuted`,
      reward: `${corner}, anchor=north east`,
      kind: `${corner}, anchor=south west`,
      value: `${corner}, anchor=south east`,
      q: "font=\\sffamily\\scriptsize",
      move: `mdpmuted, line width=1pt, -{Triangle[${head}, scale=#1]}`,
      stay: "mdpmuted, line width=1.5pt",
      best: "mdpbest",
      jump: "mdpmuted, thick, -Stealth",
    },
    parts: {
      Cells: tiles.map((tile) => formatCell(tile, detail)),
      Frames: tiles.flatMap(formatFrames),
      "Corner labels": tiles.flatMap((tile) => formatCornerLabels(tile, detail)),
      "The policy: move=s has a head of size s": tiles.flatMap((tile) =>
        formatPolicyArrows(tile, detail),
      ),
      "q-values": tiles.filter((tile) => showsQ(tile, detail)).flatMap(formatActionValues),
      Jumps: Object.entries(gridSpec.jumps ?? {}).flatMap(([from, { to }]) =>
        formatJump(parseAddress(from), parseAddress(to)),
      ),
      Wind: getWind(gridSpec).map((strength, index) => formatWind(strength, index + 1, rows)),
      Border: [`\\draw[thick] (0.5, 0.5) rectangle (${columns + 0.5}, ${rows + 0.5});`],
      Caption: movesCaption
        ? [`\\node[below] at (current bounding box.south) {${escapeLatex(movesCaption)}};`]
        : [],
    },
  };
}

function formatWind(strength: number, column: number, rowCount: number): string {
  const arrow = strength === 0 ? "" : strength > 0 ? "$\\uparrow$" : "$\\downarrow$";
  return `\\node[below] at (${column}, ${rowCount + 0.5}) {${arrow}${Math.abs(strength)}};`;
}

function getNodeName({ row, column }: Cell): string {
  return `r${row}c${column}`;
}

function showsQ({ actions }: Tile, detail: DetailLevel): boolean {
  return detail === "all" && actions.some(({ q }) => q);
}

function getCenterText(tile: Tile, detail: DetailLevel): string {
  if (detail === "shapes" || showsQ(tile, detail)) return "";
  return tile.kind === "cliff" ? tile.reward : tile.value;
}

function formatCell(tile: Tile, detail: DetailLevel): string {
  const { kind, row, column, tint } = tile;
  const tikzOptions = formatOptions(
    "cell",
    (kind === "wall" || kind === "cliff") && kind,
    formatFill(tint),
  );
  const text = escapeLatex(getCenterText(tile, detail));
  return `\\node${tikzOptions} (${getNodeName(tile)}) at (${column}, ${row}) {${text}};`;
}

function formatFrames(tile: Tile): string[] {
  return [
    FRAMED_KINDS.has(tile.kind) && tile.kind,
    tile.hasProblem && "problem",
    tile.highlighted && "highlighted",
  ]
    .filter(Boolean)
    .map((style) => `\\node[${style}] at (${getNodeName(tile)}) {};`);
}

function formatCornerLabels(tile: Tile, detail: DetailLevel): string[] {
  if (tile.kind === "cliff" || detail === "shapes") return [];
  const isFullDetail = detail === "all";
  const corners = [
    ["address", "north west", isFullDetail ? tile.name : ""],
    ["reward", "north east", isFullDetail ? tile.reward : ""],
    ["kind", "south west", isFullDetail ? tile.caption : tile.shortCaption],
    ["value", "south east", showsQ(tile, detail) ? tile.value : ""],
  ] as const;
  return corners
    .filter(([, , text]) => text)
    .map(
      ([style, anchor, text]) =>
        `\\node[${style}] at (${getNodeName(tile)}.${anchor}) {${escapeLatex(text)}};`,
    );
}

/**
 * Matches the screen: arrowheads at the cell's edges if its center has text, otherwise full arrows.
 */
function formatPolicyArrows(tile: Tile, detail: DetailLevel): string[] {
  const isCenterEmpty = !getCenterText(tile, detail) && !showsQ(tile, detail);
  const policyActions = tile.actions.filter(({ weight }) => weight > 0);
  const tip = isCenterEmpty ? 0.35 : 0.46;
  const tail = policyActions.length === 1 ? -0.3 : 0;
  return policyActions.flatMap(({ action, weight, best }) => {
    const heading = findHeading(action);
    const size = roundNumber(0.3 + 0.7 * weight);
    const tikzOptions = formatOptions(heading ? `move=${size}` : "stay", best && "best");
    if (heading) {
      const formatOffset = (distance: number) =>
        `+(${roundNumber(distance * heading.x)}, ${roundNumber(distance * heading.y)})`;
      const from = isCenterEmpty ? tail : roundNumber(tip - 0.115 * size);
      return `\\draw${tikzOptions} (${getNodeName(tile)}) ${formatOffset(from)} -- ${formatOffset(tip)};`;
    }
    if (showsQ(tile, detail)) return [];
    const [y, radius] = isCenterEmpty ? [0, 0.16] : [-0.24, 0.055];
    return `\\draw${tikzOptions} (${getNodeName(tile)}) +(0, ${y}) circle[radius=${roundNumber(radius * size)}];`;
  });
}

function formatActionValues(tile: Tile): string[] {
  const isKing = hasDiagonals(tile);
  return tile.actions.map(({ action, q, best }) => {
    const { x, y } = getQOffset(action, isKing);
    const text = escapeLatex(action === "stay" && !isKing ? `stay ${q}` : q);
    const offset = `+(${roundNumber(x)}, ${roundNumber(y)})`;
    return `\\path (${getNodeName(tile)}) ${offset} node${formatOptions("q", isKing && "scale=0.7", best && "best")} {${text}};`;
  });
}

function formatJump(from: Cell, to: Cell): string[] {
  const jumpArrow = computeJumpArrow(from, to);
  if (!jumpArrow) return [];
  const formatDisplacement = (start: Point, end: Point) =>
    `(${roundNumber((end.x - start.x) / CELL_SIZE)}, ${roundNumber((end.y - start.y) / CELL_SIZE)})`;
  const formatCellOffset = (cell: Cell, point: Point) =>
    `([shift={${formatDisplacement(getCellCenter(cell), point)}}]${getNodeName(cell)}.center)`;
  const { start, startControl, endControl } = jumpArrow.line;
  const controls = `+${formatDisplacement(start, startControl)} and +${formatDisplacement(jumpArrow.tip, endControl)}`;
  return [
    `\\draw[jump] ${formatCellOffset(from, start)} .. controls ${controls} .. ${formatCellOffset(to, jumpArrow.tip)};`,
  ];
}
