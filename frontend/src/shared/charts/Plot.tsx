import { Download } from "lucide-react";
import type { Config, Layout, PlotlyDataLayoutConfig, PlotlyHTMLElement } from "plotly.js";
import Plotly from "plotly.js-cartesian-dist-min";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { showError } from "../notification";
import { useColorScheme } from "../theme";
import { buildCursorLayout, getClickedX } from "./cursor";
import { buildMarkerLayout } from "./points";

const CONFIG: Partial<Config> & { showSendToCloud: boolean } = {
  showSendToCloud: false,
  displayModeBar: false,
  showTips: false,
  responsive: true,
};

export interface CursorProps {
  /** The x coordinate to mark with a vertical line. */
  cursor?: number | null;
  /** The y coordinate to mark with a horizontal line. */
  cursorY?: number;
  /** Called with the x coordinate of a click. */
  onSelectX?: (x: number) => void;
  /** The name of the point to circle. A point's name is its `customdata`. */
  selectedPoint?: string;
  /** Called with the name of a clicked point. */
  onSelectPoint?: (name: string) => void;
}

interface Props extends CursorProps {
  label: string;
  figure: object;
}

/** In pixels. An exported chart is sized for a slide, independent of the panel's width. */
const EXPORT_SIZE = { width: 640, height: 400 };

/** Renders a Plotly figure from the server. Dragging zooms in, and a double-click zooms out. */
export default function Plot({
  label,
  figure,
  cursor = null,
  cursorY,
  onSelectX,
  selectedPoint,
  onSelectPoint,
}: Props) {
  const containerRef = useRef<HTMLDivElement>(null);
  const lightThemeRef = useRef<HTMLDivElement>(null);
  const scheme = useColorScheme();
  const [rendered, setRendered] = useState<{ plot: PlotlyHTMLElement }>();
  const selectX = useEffectEvent((x: number) => onSelectX?.(x));

  useEffect(() => {
    if (!containerRef.current) return;
    // Plotly mutates its input, and `figure` is shared with the query cache.
    const { data, layout } = structuredClone(figure) as PlotlyDataLayoutConfig;
    const template = { layout: buildThemeLayout(containerRef.current, scheme) };
    Plotly.react(containerRef.current, data, { ...layout, template }, CONFIG).then((plot) =>
      setRendered({ plot }),
    );
  }, [figure, scheme]);

  useEffect(() => {
    if (!rendered) return;
    // Deferred, so that the canvas renders the new step first.
    const timer = setTimeout(() =>
      Plotly.relayout(rendered.plot, buildCursorLayout(rendered.plot, cursor, cursorY)),
    );
    return () => clearTimeout(timer);
  }, [rendered, cursor, cursorY]);

  useEffect(() => {
    if (!rendered) return;
    const onClick = (event: MouseEvent) => {
      const x = getClickedX(rendered.plot, event);
      if (x !== undefined) selectX(x);
    };
    rendered.plot.addEventListener("click", onClick);
    return () => rendered.plot.removeEventListener("click", onClick);
  }, [rendered]);

  const selectPoint = useEffectEvent((name: string) => onSelectPoint?.(name));
  const hasNamedPoints = onSelectPoint !== undefined;
  useEffect(() => {
    if (!rendered || !hasNamedPoints) return;
    const { plot } = rendered;
    Plotly.relayout(plot, buildMarkerLayout(plot, selectedPoint));
    plot.on("plotly_click", ({ points: [point] }) => {
      if (typeof point?.customdata === "string") selectPoint(point.customdata);
    });
    return () => plot.removeAllListeners("plotly_click");
  }, [rendered, hasNamedPoints, selectedPoint]);

  useEffect(() => {
    const element = containerRef.current;
    if (!element || !rendered || !hasNamedPoints) return;
    // Plotly follows only the window's size, but these charts also resize with the side panel.
    const observer = new ResizeObserver(() => element.offsetWidth && Plotly.Plots.resize(element));
    observer.observe(element);
    return () => observer.disconnect();
  }, [rendered, hasNamedPoints]);

  useEffect(() => {
    const element = containerRef.current;
    if (!element) return;
    // Deferred: Plotly renders asynchronously, and throws if it is purged before it finishes.
    return () => void setTimeout(() => element.isConnected || Plotly.purge(element));
  }, []);

  /** Downloads the chart at its current zoom, in the light theme's colors. */
  async function exportChart(format: "svg" | "png") {
    if (!rendered || !lightThemeRef.current) return;
    const template = { layout: buildThemeLayout(lightThemeRef.current, "light") };
    const layout = { ...rendered.plot.layout, template, paper_bgcolor: "white" };
    const exportedFigure = structuredClone({ data: rendered.plot.data, layout });
    const url = await Plotly.toImage(exportedFigure, { format: "svg", ...EXPORT_SIZE });
    const text = decodeURIComponent(url.slice(url.indexOf(",") + 1));
    const { saveImage } = await import("../image");
    const { documentElement } = new DOMParser().parseFromString(text, "image/svg+xml");
    await saveImage(documentElement, format, label);
  }

  return (
    <>
      <div ref={containerRef} className="plot" />
      <div ref={lightThemeRef} className="plot-colors on-paper" hidden />
      <div className="chart-downloads">
        {(["png", "svg"] as const).map((format) => (
          <button
            key={format}
            type="button"
            className="button small"
            aria-label={`Save the chart as ${format.toUpperCase()}`}
            onClick={() => exportChart(format).catch(showError)}
          >
            <Download /> {format.toUpperCase()}
          </button>
        ))}
      </div>
    </>
  );
}

/** Plotly does not support CSS variables, so colors are read from `element`'s computed style. */
function buildThemeLayout(element: Element, scheme: "light" | "dark"): Partial<Layout> {
  const { color, borderTopColor: gridColor, fontFamily: family } = getComputedStyle(element);
  const font = { family, color, size: 12 };
  const axis = {
    gridcolor: gridColor,
    linecolor: gridColor,
    ticklabelstandoff: 4,
    title: { font },
  };
  return {
    font,
    legend: { tracegroupgap: 0 },
    xaxis: axis,
    yaxis: axis,
    hoverlabel: { bgcolor: scheme === "dark" ? "black" : "white", font },
    // On a touch screen, dragging on the chart scrolls the panel instead of zooming.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
  };
}
