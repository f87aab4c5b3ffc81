/** Named points of a figure: those whose `customdata` is a string. */

import type { Layout, PlotlyHTMLElement } from "plotly.js";

interface NamedTrace {
  readonly x?: readonly (number | string)[];
  readonly y?: readonly (number | string)[];
  /** By point, or for a heat map by row and column. */
  readonly customdata?: readonly (string | readonly string[] | null)[];
}

const MARKER_NAME = "selected-point";
const MARKER_RADIUS_PX = 7;

/** Returns the layout update that circles each point named `name`. */
export function buildMarkerLayout(plot: PlotlyHTMLElement, name?: string): Partial<Layout> {
  const otherShapes = (plot.layout.shapes ?? []).filter((shape) => shape.name !== MARKER_NAME);
  const line = { color: getComputedStyle(plot).caretColor, width: 3 };
  const markers = (plot.data as NamedTrace[])
    .flatMap((trace) => (name === undefined ? [] : findPoints(trace, name)))
    .map(([xanchor, yanchor]) => ({
      ...({ name: MARKER_NAME, type: "circle", xsizemode: "pixel", ysizemode: "pixel" } as const),
      ...{ xanchor, yanchor, line },
      ...{ x0: -MARKER_RADIUS_PX, x1: MARKER_RADIUS_PX },
      ...{ y0: -MARKER_RADIUS_PX, y1: MARKER_RADIUS_PX },
    }));
  return { shapes: [...otherShapes, ...markers] };
}

function findPoints({ x, y, customdata = [] }: NamedTrace, name: string) {
  return customdata.flatMap((entry, index) => {
    const xIndex = typeof entry === "string" ? (entry === name ? index : -1) : entry?.indexOf(name);
    const [pointX, pointY] = [x?.[xIndex ?? -1], y?.[index]];
    return pointX === undefined || pointY === undefined ? [] : [[pointX, pointY] as const];
  });
}
