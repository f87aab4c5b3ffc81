import "./grid.css";
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useMemo, useRef } from "react";
import { formatAddress } from "@/document/grid/spec";
import type { GridSpec } from "@/document/types";
import type { ElementAnnotations, Layers } from "@/scene/annotations";
import { GridFigure } from "@/scene/grid/GridFigure";
import {
  CELL_SIZE,
  clampCell,
  getCellBox,
  getCellCenter,
  getGridBounds,
} from "@/scene/grid/geometry";
import { describeMoves } from "@/scene/grid/movesCaption";
import { getDetailLevel } from "@/scene/grid/TileShape";
import { buildTiles, rebuildChangedTiles, reuseEqualTiles, type Tile } from "@/scene/grid/tiles";
import { CommandButton } from "@/session/controls/CommandButton";
import { useEditor } from "@/session/editor";
import { usePermission } from "@/session/permissions";
import { type Session, useSession } from "@/session/session";
import { viewState } from "@/session/view/view";
import { Highlights } from "../canvas/Highlights";
import { renderedSceneSlice } from "../canvas/renderedScene";
import { TrajectoryLayer } from "../canvas/TrajectoryLayer";
import { attachViewport, useViewport, zoomToFit } from "../canvas/viewport";
import { useOptimisticSpec } from "./changeQueue";
import { BRUSHES } from "./commands";
import { attachGridListeners } from "./input";
import { setBrush, updatePainting, usePainting } from "./painting";
import { applyStroke } from "./stroke";

interface Props {
  readonly annotations: ElementAnnotations;
  readonly layers: Layers;
}

/** The full-window grid editor: the figure and the brush toolbar. */
export default function GridView(props: Props) {
  const session = useSession();
  const spec = useOptimisticSpec();
  const canEdit = usePermission("edit");
  useLayoutEffect(() => enablePolicyLayer(session), [session]);
  useEffect(() => {
    if (!canEdit) setBrush(session, "select");
  }, [session, canEdit]);
  return (
    <div className="canvas grid-view">
      <fieldset className="card brushes not-on-phones" aria-label="Brushes" data-covers="left">
        {BRUSHES.map(({ brush, name }) => (
          <CommandButton
            key={brush}
            id={`brush-${brush}`}
            text={name}
            className={`brush-${brush}`}
          />
        ))}
      </fieldset>
      <Surface>
        {spec && <CurrentGrid spec={spec} {...props} />}
        <Highlights cellSize={CELL_SIZE} />
        {spec && <TrajectoryLayer gridSpec={spec} />}
        {spec && <StrokeOverlay spec={spec} />}
      </Surface>
    </div>
  );
}

/**
 * Enables the policy layer, which is off by default because it clutters a graph. Returns a cleanup
 * function that restores the layer and resets the brush.
 */
function enablePolicyLayer(session: Session): () => void {
  const setPolicyLayer = (policy: boolean) =>
    viewState.set(session, ({ layers }) => ({ layers: { ...layers, policy } }));
  const { policy } = viewState.get(session).layers;
  setPolicyLayer(true);
  return () => {
    setPolicyLayer(policy);
    setBrush(session, "select");
  };
}

function CurrentGrid({ spec, annotations, layers }: Props & { readonly spec: GridSpec }) {
  const session = useSession();
  const drawing = useEditor((editor) => editor.drawing);
  const selection = useEditor((editor) => editor.selection);
  const { brush, strokeCells, cursor } = usePainting();
  const detail = useViewport(({ k }) => getDetailLevel(k * CELL_SIZE));
  const previousTiles = useRef<Tile[]>([]);
  const tiles = useMemo(
    () => reuseEqualTiles(previousTiles.current, buildTiles(spec, drawing, annotations, layers)),
    [spec, drawing, annotations, layers],
  );
  useLayoutEffect(() => {
    previousTiles.current = tiles;
    renderedSceneSlice.set(session, toRenderedScene(spec, tiles));
  }, [session, spec, tiles]);

  const previewTiles = useMemo(
    () => rebuildChangedTiles(tiles, applyStroke(spec, brush, strokeCells), annotations, layers),
    [tiles, spec, brush, strokeCells, annotations, layers],
  );

  const { width, height } = getGridBounds(spec);
  // Refit whenever the grid is resized.
  useLayoutEffect(() => zoomToFit(session), [session, width, height]);

  // Move the cursor to the selected state, which the side panel can also change.
  useEffect(() => {
    const selectedTile = previousTiles.current.find(({ state }) => state && selection.has(state));
    if (selectedTile)
      updatePainting(session, {
        cursor: { row: selectedTile.row, column: selectedTile.column },
      });
  }, [session, selection]);

  return (
    <GridFigure
      {...{ spec, detail, selection }}
      tiles={previewTiles}
      movesCaption={describeMoves(spec, drawing, annotations.formulas)}
      cursor={formatAddress(clampCell(spec, cursor))}
      stale={annotations.stale}
    />
  );
}

/** Returns the geometry that the viewport uses to fit the grid and to reveal a state. */
function toRenderedScene(spec: GridSpec, tiles: readonly Tile[]) {
  const states = tiles.flatMap((tile) =>
    tile.state ? { id: tile.state, position: getCellCenter(tile), terminal: false } : [],
  );
  return { states, dots: [], arrows: [], labels: [], notes: [], bounds: getGridBounds(spec) };
}

/** Draws the keyboard cursor, and the line of a jump or policy stroke in progress. */
function StrokeOverlay({ spec }: { readonly spec: GridSpec }) {
  const { brush, strokeCells, jumpSource, cursor } = usePainting();
  const endpoints = strokeCells.filter(
    (_, index) => index === 0 || index === strokeCells.length - 1,
  );
  const line = brush === "policy" ? strokeCells : brush === "jump" ? endpoints : [];
  const points = line.map(getCellCenter).map(({ x, y }) => `${x},${y}`);
  return (
    <g className="grid-overlay">
      {line.length > 1 && <polyline points={points.join(" ")} />}
      {jumpSource && <rect className="jump-source" {...getCellBox(jumpSource)} />}
      <rect className="cursor" {...getCellBox(clampCell(spec, cursor))} />
    </g>
  );
}

/** Takes the figure as `children`, so that panning and zooming do not re-render it. */
function Surface({ children }: { readonly children: ReactNode }) {
  const session = useSession();
  const transform = useViewport();
  const brush = usePainting((painting) => painting.brush);
  const attachSurface = useCallback(
    (svg: SVGSVGElement) => attachListeners(session, svg),
    [session],
  );
  return (
    <svg ref={attachSurface} role="application" aria-label="Grid world" data-brush={brush}>
      <g transform={transform.toString()}>{children}</g>
    </svg>
  );
}

function attachListeners(session: Session, svg: SVGSVGElement): () => void {
  const controller = new AbortController();
  attachViewport(session, svg, controller.signal);
  attachGridListeners(session, svg, controller.signal);
  return () => controller.abort();
}
