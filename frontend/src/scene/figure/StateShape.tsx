import { memo } from "react";
import { formatPoint } from "../geometry/curve";
import { getStateOutline, type Outline } from "../geometry/outline";
import { getTintColor } from "../tint";
import type { SceneState } from "../types";
import { ArrowLine } from "./ArrowLine";
import type { Emphasis } from "./emphasis";
import { getFocusAttributes } from "./focusable";
import { Lines } from "./Lines";

interface Props {
  readonly state: SceneState;
  readonly emphasis: Emphasis;
}

export const StateShape = memo(function StateShape({ state, emphasis }: Props) {
  const outline = getStateOutline(state.position, state.terminal);
  return (
    <g
      className={`state ${emphasis} ${state.status}`}
      data-undeclared={state.undeclared || undefined}
    >
      {state.startArrow && <ArrowLine curve={state.startArrow} width={2} />}
      <g
        {...getFocusAttributes(state, "state", emphasis === "selected")}
        transform={`translate(${formatPoint(state.position)})`}
      >
        {state.highlighted && <rect className="highlight" {...getRectAttributes(outline, 8)} />}
        <rect className="focus" {...getRectAttributes(outline, 6)} />
        <rect
          className="body"
          {...getRectAttributes(outline, 0)}
          fill={getTintColor(state.tint, emphasis === "dimmed")}
        />
        <Lines lines={state.lines} />
        <rect
          className="state-hit-area"
          data-id={state.id}
          data-part="rim"
          {...getRectAttributes(outline, 1)}
        />
      </g>
    </g>
  );
});

function getRectAttributes({ radius, cornerRadius }: Outline, margin: number) {
  const halfSide = radius + margin;
  return {
    x: -halfSide,
    y: -halfSide,
    width: 2 * halfSide,
    height: 2 * halfSide,
    rx: cornerRadius + margin,
  };
}
