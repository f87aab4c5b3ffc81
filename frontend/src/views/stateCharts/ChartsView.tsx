import "./stateCharts.css";
import { useLayoutEffect, useState } from "react";
import { getUncoveredArea } from "@/editor/canvas/viewport";
import type { Box } from "@/scene/geometry/box";
import { setSelection } from "@/session/editor";
import { useSession } from "@/session/session";
import { useView, viewState } from "@/session/view/view";
import StateCharts from "./StateCharts";

/** Reserved for one message, so that the charts keep their size when "Solving…" appears. */
const MESSAGE_HEIGHT_PX = 44;

/** The state charts in place of the drawing, in the area that no bar or panel covers. */
export default function ChartsView() {
  const session = useSession();
  const { x: left, y: top, width, height } = useUncoveredArea();
  function selectState(id: string) {
    setSelection(session, [id]);
    viewState.set(session, { tab: "values", panelOpen: true });
  }
  return (
    <div className="charts-view" style={{ left, top, width, height }}>
      <div className="card">
        <StateCharts onSelectState={selectState} />
      </div>
    </div>
  );
}

function measureArea(): Box {
  const area = getUncoveredArea();
  const bar = document.querySelector('.page-bottom:not([data-covers="right"])');
  const maxBottom = (bar?.getBoundingClientRect().top ?? Infinity) - MESSAGE_HEIGHT_PX;
  return { ...area, height: Math.min(area.height, maxBottom - area.y) };
}

function useUncoveredArea(): Box {
  const [area, setArea] = useState(measureArea);
  const isPanelOpen = useView((view) => view.panelOpen);
  // Opening or closing the panel changes which elements must be observed.
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setArea(measureArea()));
    for (const element of document.querySelectorAll(".page, .page-bottom, [data-covers]"))
      observer.observe(element);
    return () => observer.disconnect();
  }, [isPanelOpen]);
  return area;
}
