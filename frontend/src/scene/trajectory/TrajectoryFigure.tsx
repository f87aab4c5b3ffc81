import "./trajectory.css";
import { useState } from "react";
import type { Drawing } from "@/document/types";
import { formatPoint } from "../geometry/curve";
import { STATE_RADIUS } from "../geometry/outline";
import { addPoints } from "../geometry/point";
import { type Surface, useGeometry } from "./geometry";
import type { Route, Trajectory, TrajectoryGeometry } from "./trajectory";

interface Props {
  readonly surface: Surface;
  /** The drawing that the trajectory's state and action names refer to. */
  readonly drawing: Drawing;
  readonly trajectory: Trajectory;
}

/** The number of transitions over which the trail fades out. */
const TRAIL_LENGTH = 24;
/** The distance between parallel routes. */
const ROUTE_SPACING = 11;

export default function TrajectoryFigure({ surface, drawing, trajectory }: Props) {
  const geometry = useGeometry(surface, drawing);
  return (
    <g
      className="trajectory-figure"
      data-geometry={geometry.kind}
      data-planned={trajectory.isPlanned}
    >
      {geometry.kind === "grid" && <Routes geometry={geometry} routes={trajectory.routes ?? []} />}
      <Traces geometry={geometry} trajectory={trajectory} />
      <Trail geometry={geometry} trajectory={trajectory} />
      <Token geometry={geometry} trajectory={trajectory} />
    </g>
  );
}

interface LayerProps {
  readonly geometry: TrajectoryGeometry;
  readonly trajectory: Trajectory;
}

function Routes({ geometry, routes }: { geometry: TrajectoryGeometry; routes: readonly Route[] }) {
  return routes.map(({ label, color, states }, index) => {
    const offset = ROUTE_SPACING * (index - (routes.length - 1) / 2);
    const positions = states.flatMap((state) => geometry.getTokenPosition(state) ?? []);
    const points = positions.map((position) =>
      formatPoint(addPoints(position, { x: offset, y: offset })),
    );
    return (
      // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: a line takes no input
      <polyline
        key={label}
        className="route"
        role="img"
        aria-label={`Route of ${label}: ${states.join(", ")}`}
        points={points.join(" ")}
        stroke={color}
        strokeWidth={ROUTE_SPACING}
      />
    );
  });
}

function Traces({ geometry, trajectory }: LayerProps) {
  return Object.entries(trajectory.traces ?? {}).map(([state, trace]) => {
    const center = geometry.getCenter(state);
    const ring = center && {
      cx: center.x,
      cy: center.y,
      r: STATE_RADIUS + 8,
      opacity: Math.min(trace, 1),
    };
    return ring && <circle key={state} className="trace" {...ring} />;
  });
}

function Trail({ geometry, trajectory }: LayerProps) {
  const recentTransitions = trajectory.transitions.slice(-TRAIL_LENGTH);
  return recentTransitions.map((transition, index) => {
    const age = recentTransitions.length - 1 - index;
    const trailPath = geometry.buildPaths(transition)?.trailPath;
    return (
      <path
        key={age}
        className="trail"
        d={trailPath}
        opacity={(age && 0.5 * (1 - age / TRAIL_LENGTH)) || 1}
      />
    );
  });
}

function Token({ geometry, trajectory: { time, start, transitions } }: LayerProps) {
  const [previous, setPrevious] = useState({ time, forwards: true });
  if (time !== previous.time) setPrevious({ time, forwards: time > previous.time });
  const lastTransition = transitions.at(-1);
  const startPosition = start === undefined ? undefined : geometry.getTokenPosition(start);
  const tokenPath = lastTransition
    ? geometry.buildPaths(lastTransition, transitions.at(-2))?.tokenPath
    : startPosition && `M${formatPoint(startPosition)}h0.1`;
  if (!tokenPath) return null;
  return (
    // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: a circle takes no input
    <circle
      // Changing the key remounts the element, which restarts its animation.
      key={time}
      className="token"
      role="img"
      aria-label={`Token in ${lastTransition?.to ?? start}`}
      data-animated={previous.forwards}
      r={geometry.kind === "grid" ? 17 : 11}
      style={{ offsetPath: `path("${tokenPath}")` }}
    />
  );
}
