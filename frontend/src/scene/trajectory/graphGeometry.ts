import { findById } from "@/document/drawing";
import type { Drawing } from "@/document/types";
import { type Curve, formatPoint, toSvgPath } from "../geometry/curve";
import { STATE_RADIUS } from "../geometry/outline";
import type { Scene } from "../types";
import type { SampledTransition, TrajectoryGeometry } from "./trajectory";

/** The token stops on a state's outline, where it entered, so that it does not cover the value. */
export function createGraphGeometry(drawing: Drawing, scene: Scene): TrajectoryGeometry {
  const idsByName = new Map(drawing.states.map(({ id, name }) => [name, id]));
  const findState = (name: string) => findById(scene.states, idsByName.get(name) ?? "");

  function findArrow({ state, action, to, transition }: SampledTransition) {
    const matchingArrows = scene.arrows.filter(
      (arrow) =>
        arrow.state === idsByName.get(state) &&
        arrow.to === idsByName.get(to) &&
        findById(drawing.actions, arrow.action)?.name === action,
    );
    return (
      findById(matchingArrows, drawing.outcomes[transition ?? -1]?.id ?? "") ?? matchingArrows[0]
    );
  }

  function getTokenPosition(name: string) {
    const state = findState(name);
    return (
      state &&
      (state.startArrow?.end ?? { x: state.position.x, y: state.position.y - STATE_RADIUS })
    );
  }

  function buildPaths(transition: SampledTransition, previous?: SampledTransition) {
    const arrow = findArrow(transition);
    const state = findState(transition.state);
    if (!arrow || !state) return undefined;
    const stem = findById(scene.dots, arrow.action)?.stem;
    const exitPoint = (stem ?? arrow.curve).start;
    const entryPoint =
      previous?.to === transition.state ? findArrow(previous)?.curve.end : undefined;
    const pathThroughState = entryPoint
      ? `M${formatPoint(entryPoint)}Q${formatPoint(state.position)} ${formatPoint(exitPoint)}`
      : `M${formatPoint(exitPoint)}`;
    const curves = stem ? [stem, arrow.curve] : [arrow.curve];
    const arrowPath = curves.map(toPathContinuation).join("");
    return {
      trailPath: `M${formatPoint(exitPoint)}${arrowPath}`,
      tokenPath: pathThroughState + arrowPath,
    };
  }

  return {
    kind: "graph",
    getCenter: (name) => findState(name)?.position,
    getTokenPosition,
    buildPaths,
  };
}

/** Returns the path data of `curve`, with its initial moveto replaced by a lineto. */
function toPathContinuation(curve: Curve): string {
  return toSvgPath(curve).replace("M", "L");
}
