/**
 * Converts a scene to TikZ. Edges reference named nodes and own their labels, so nodes can be
 * moved.
 */

import type { Drawing, Id, Point } from "@/document/types";
import { getCenter } from "@/scene/geometry/box";
import { type Curve, evaluateCurve } from "@/scene/geometry/curve";
import { DOT_RADIUS, STATE_RADIUS, TERMINAL_HALF_SIDE } from "@/scene/geometry/outline";
import { getAngle, getDistance, interpolatePoints, subtractPoints } from "@/scene/geometry/point";
import type { ElementStatus, Scene, SceneLabel, SceneText } from "@/scene/types";
import {
  createNameGenerator,
  formatFill,
  formatOptions,
  roundNumber,
  type TikzPicture,
} from "./source";
import { formatLines } from "./text";

/** At this scale, the labels' font size corresponds to \footnotesize. */
const PIXELS_PER_CM = 60;
const LABEL_SIZE = 16;
const NAME_SIZE = 15;
/**
 * The maximum deviation in pixels from the on-screen curve that a simpler command may introduce.
 */
const TOLERANCE = 2.5;
/**
 * The control point distance of TikZ's `to`, as a fraction of the distance between the endpoints.
 */
const LOOSENESS = 0.3915;

const formatDiameter = (radius: number) =>
  `minimum size=${roundNumber((2 * radius) / PIXELS_PER_CM)}cm`;

const STYLES = {
  state: `circle, draw=mdpink, semithick, ${formatDiameter(STATE_RADIUS)}, inner sep=0pt,
    align=center, font=\\sffamily\\scriptsize`,
  terminal: `rectangle, rounded corners=5pt, ${formatDiameter(TERMINAL_HALF_SIDE)}`,
  undeclared: "dashed",
  highlighted: "preaction={draw=mdpbest!55, line width=6pt}",
  action: `circle, fill, ${formatDiameter(DOT_RADIUS)}, inner sep=0pt`,
  start: "mdpink, thick, <-",
  choice: "draw=mdpline, semithick",
  outcome: "draw=mdpline, ->, shorten >=1pt, line width=0.45pt + #1 * 0.95pt",
  annotation: "draw=none, align=center, inner sep=1pt",
  leader: "mdpline, densely dotted",
  best: "mdpbest",
  worse: "mdpmuted, draw opacity=0.6",
  problem: "mdperror",
  message: "draw=mdperror!40, fill=mdperror!8, text=mdperror, rounded corners, inner sep=3pt",
};

interface TikzNode {
  readonly name: string;
  readonly position: Point;
}

export function graphToTikz(scene: Scene, drawing: Drawing): TikzPicture {
  const { bounds } = scene;
  const nodes = createNodes(scene, drawing);
  const getNode = (id: Id) => nodes.get(id) ?? { name: "", position: bounds };
  const formatPosition = (point: Point) =>
    formatOffset(subtractPoints(point, { x: bounds.x, y: bounds.y + bounds.height }));
  const labels = new Map(scene.labels.map((label) => [label.id, label]));
  const createTextFormatter = (style: string) => (sceneText: SceneText) =>
    `\\node[${style}] at ${formatPosition(getCenter(sceneText.box))} {${formatLines(sceneText.lines, LABEL_SIZE)}};`;

  const parts = {
    States: scene.states.map(
      ({ id, position, lines, terminal, undeclared, highlighted, tint, status }) => {
        const kinds = [
          terminal && "terminal",
          undeclared && "undeclared",
          highlighted && "highlighted",
        ];
        const nodeOptions = formatOptions(
          "state",
          ...kinds,
          getStatusStyle(status),
          formatFill(tint),
        );
        return `\\node${nodeOptions} (${getNode(id).name}) at ${formatPosition(position)} {${formatLines(lines, NAME_SIZE)}};`;
      },
    ),
    "Start states": scene.states.flatMap(({ id, position, startArrow }) =>
      startArrow
        ? `\\draw[start] (${getNode(id).name}) -- +${formatPolar(position, startArrow.start)};`
        : [],
    ),
    Actions: scene.dots.flatMap(({ id, state, position, stem, status }) => {
      const nodeOptions = formatOptions("action", getStatusStyle(status));
      const lineOptions = formatOptions(
        "choice",
        getStatusStyle(status),
        status === "best" && "very thick",
      );
      const labelNode = formatLabelNode(labels.get(id), position);
      const [from, dot] = [getNode(state), getNode(id)];
      return [
        `\\node${nodeOptions} (${dot.name}) at ${formatPosition(position)} {};`,
        `\\draw${lineOptions} (${from.name}) ${formatPathOperator(stem, from, dot)} (${dot.name})${labelNode};`,
      ];
    }),
    "Outcomes: outcome=p is as thick as the probability p": scene.arrows.map((arrow) => {
      const { id, action, state, curve, width, status } = arrow;
      const [from, to] = [nodes.get(action) ?? getNode(state), getNode(arrow.to)];
      const nodeOptions = formatOptions(
        `outcome=${roundNumber((width - 1) / 2)}`,
        getStatusStyle(status),
      );
      const labelNode = formatLabelNode(labels.get(id), evaluateCurve(curve, 0.5));
      return `\\draw${nodeOptions} (${from.name}) ${formatPathOperator(curve, from, to)}${labelNode} (${to.name});`;
    }),
    Notes: scene.notes.map(createTextFormatter("annotation")),
    Problems: scene.problems.map(createTextFormatter("annotation, message")),
    "Leader lines of labels": [...scene.labels, ...scene.problems].flatMap(({ leader }) =>
      leader
        ? `\\draw[leader] ${formatPosition(leader.start)} -- ${formatPosition(leader.end)};`
        : [],
    ),
  };
  return {
    size: { width: bounds.width / PIXELS_PER_CM, height: bounds.height / PIXELS_PER_CM },
    options: ["mdpink", "font=\\sffamily\\footnotesize", ">={Stealth[length=6pt, width=5pt]}"],
    styles: STYLES,
    parts,
  };
}

function createNodes({ states, dots }: Scene, drawing: Drawing): Map<Id, TikzNode> {
  const names = new Map([...drawing.states, ...drawing.actions].map(({ id, name }) => [id, name]));
  const generateName = createNameGenerator();
  const nodes = new Map(
    states.map(({ id, position }) => [id, { name: generateName(`${names.get(id)}`), position }]),
  );
  for (const { id, state, position } of dots) {
    nodes.set(id, { name: generateName(`${nodes.get(state)?.name} ${names.get(id)}`), position });
  }
  return nodes;
}

/** Returns the simplest TikZ path operator between `from` and `to` that approximates `curve`. */
function formatPathOperator(curve: Curve, from: TikzNode, to: TikzNode): string {
  const { start, end } = curve;
  const pathLength =
    getDistance(from.position, start) + getDistance(start, end) + getDistance(end, to.position);
  const isStraight =
    getDistance(interpolatePoints(start, end), evaluateCurve(curve, 0.5)) < TOLERANCE;
  if (from !== to && isStraight && pathLength < getDistance(from.position, to.position) + TOLERANCE)
    return "--";

  const { startControl, endControl } = curve;
  const controlDistances = [getDistance(start, startControl), getDistance(end, endControl)];
  // Moving a control point displaces the curve by less than half that distance.
  const isDefaultLooseness = (controlDistance: number) =>
    Math.abs(controlDistance - LOOSENESS * getDistance(start, end)) < 3 * TOLERANCE;
  return controlDistances.every(isDefaultLooseness)
    ? `to[out=${getDegrees(from.position, startControl)}, in=${getDegrees(to.position, endControl)}]`
    : `.. controls +${formatPolar(from.position, startControl)} and +${formatPolar(to.position, endControl)} ..`;
}

function formatLabelNode(label: SceneLabel | undefined, anchor: Point): string {
  if (!label) return "";
  const shift = `shift={${formatOffset(subtractPoints(getCenter(label.box), anchor))}}`;
  return `\n    node${formatOptions("annotation", shift)} {${formatLines(label.lines, LABEL_SIZE)}}`;
}

function getStatusStyle(status: ElementStatus): string | false {
  return status !== "plain" && status;
}

/** Negates y, since TikZ's y axis points up. */
function formatOffset({ x, y }: Point): string {
  return `(${roundNumber(x / PIXELS_PER_CM)}, ${roundNumber(-y / PIXELS_PER_CM)})`;
}

function getDegrees(from: Point, to: Point): number {
  return roundNumber((-getAngle(from, to) * 180) / Math.PI, 0);
}

function formatPolar(from: Point, to: Point): string {
  return `(${getDegrees(from, to)}:${roundNumber(getDistance(from, to) / PIXELS_PER_CM)})`;
}
