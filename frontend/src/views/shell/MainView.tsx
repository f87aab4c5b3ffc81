import { lazy } from "react";
import { getModelKind } from "@/document/generators";
import { Canvas } from "@/editor/canvas/Canvas";
import { LazyTable } from "@/editor/table/LazyTable";
import { useEditor } from "@/session/editor";
import { useAnnotations, useLayers } from "@/session/results/annotations";
import { useIsChartsView, useIsTableView } from "@/session/view/view";
import { LazyBoundary } from "@/shared/LazyBoundary";

const GridView = lazy(() => import("@/editor/grid/GridView"));
const ChartsView = lazy(() => import("../stateCharts/ChartsView"));
const RulesCanvas = lazy(() => import("@/editor/canvas/RulesCanvas"));

const CANVASES = { graph: Canvas, grid: GridView, rules: RulesCanvas };

/** The area that fills the window: the graph canvas, the grid, the state charts or the table. */
export function MainView() {
  const isTableView = useIsTableView();
  const Figure = useIsChartsView() ? ChartsView : CanvasView;
  return (
    <main className="page-main">
      <LazyBoundary contentName="This view">
        {isTableView ? <LazyTable wide /> : <Figure />}
      </LazyBoundary>
    </main>
  );
}

function CanvasView() {
  const annotations = useAnnotations();
  const layers = useLayers();
  const View = CANVASES[useEditor(({ drawing }) => getModelKind(drawing))];
  return <View annotations={annotations} layers={layers} />;
}
