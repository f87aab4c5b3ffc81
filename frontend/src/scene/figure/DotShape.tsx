import { memo } from "react";
import { shortenCurve, toSvgPath } from "../geometry/curve";
import { DOT_RADIUS } from "../geometry/outline";
import type { SceneDot } from "../types";
import type { Emphasis } from "./emphasis";
import { getFocusAttributes } from "./focusable";

interface Props {
  readonly dot: SceneDot;
  readonly emphasis: Emphasis;
}

export const DotShape = memo(function DotShape({ dot, emphasis }: Props) {
  const center = { cx: dot.position.x, cy: dot.position.y };
  return (
    <g className={`action ${emphasis} ${dot.status}`}>
      <g data-id={dot.id} data-part="stem">
        <path className="arrow-hit-area" d={toSvgPath(shortenCurve(dot.stem, 10, 0))} />
        <path className="line" d={toSvgPath(shortenCurve(dot.stem, 0, -3))} />
      </g>
      <g {...getFocusAttributes(dot, "dot", emphasis === "selected")}>
        <circle className="dot-hit-area" {...center} r={DOT_RADIUS + 8} />
        <circle className="focus" {...center} r={DOT_RADIUS + 5} />
        <circle className="dot" {...center} r={DOT_RADIUS} />
      </g>
    </g>
  );
});
