/** The cursor on a chart's x axis: drawing it, and converting a click to its coordinate. */

import type { Layout, PlotlyHTMLElement } from "plotly.js";

const AXIS_GROWTH_FACTOR = 1.5;

function getXRange(plot: PlotlyHTMLElement): [number, number] {
  const [low, high] = plot.layout.xaxis?.range ?? [];
  return [Number(low), Number(high)];
}

/**
 * Returns the layout update that moves the cursor to `x` and `y`, extending the axis if `x` exceeds it.
 */
export function buildCursorLayout(
  plot: PlotlyHTMLElement,
  x: number | null,
  y?: number,
): Partial<Layout> {
  const shapes = (plot.layout.shapes ?? []).filter(({ name }) => name !== "cursor");
  if (x === null) return { shapes };
  const line = { color: getComputedStyle(plot).caretColor, width: 2 };
  shapes.push({ name: "cursor", type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line });
  if (y !== undefined)
    shapes.push({ name: "cursor", type: "line", y0: y, y1: y, xref: "paper", x0: 0, x1: 1, line });
  const [low, high] = getXRange(plot);
  return x > high
    ? { shapes, "xaxis.range": [low, low + (x - low) * AXIS_GROWTH_FACTOR] }
    : { shapes };
}

/** Returns the x coordinate of a click in the plot area. Plotly reports only clicks near data. */
export function getClickedX(
  plot: PlotlyHTMLElement,
  { target, clientX }: MouseEvent,
): number | undefined {
  if (!(target instanceof Element && target.matches(".nsewdrag"))) return undefined;
  const { left, width } = target.getBoundingClientRect();
  const [low, high] = getXRange(plot);
  return low + ((clientX - left) / width) * (high - low);
}
