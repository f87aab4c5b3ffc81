import "./trajectory.css";
import { Ban, Flag } from "lucide-react";
import type { Drawing } from "@/document/types";
import { formatPoint } from "../geometry/curve";
import type { Surface } from "./geometry";
import { useGeometry } from "./geometry";
import type { StateMarks } from "./trajectory";

interface Props {
  readonly surface: Surface;
  /** The drawing that the names in `marks` refer to. */
  readonly drawing: Drawing;
  readonly marks: StateMarks;
}

const BADGES = [
  { role: "targets", label: "Target", Icon: Flag },
  { role: "avoided", label: "Avoided", Icon: Ban },
] as const;
/** The offset of a badge from the center of its state, up and to the right. */
const BADGE_OFFSETS = { graph: 34, grid: 33 };

/** A badge on each state that a question reaches or avoids. */
export default function MarksFigure({ surface, drawing, marks }: Props) {
  const geometry = useGeometry(surface, drawing);
  const offset = BADGE_OFFSETS[geometry.kind];
  return BADGES.map(({ role, label, Icon }) =>
    marks[role].map((state) => {
      const center = geometry.getCenter(state);
      if (!center) return null;
      const position = { x: center.x + offset, y: center.y - offset };
      return (
        // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: a badge takes no input
        <g
          key={state}
          className="state-mark"
          role="img"
          aria-label={`${label}: ${state}`}
          data-role={role}
          transform={`translate(${formatPoint(position)})`}
        >
          <circle r={12} />
          <Icon x={-7} y={-7} size={14} strokeWidth={3} />
        </g>
      );
    }),
  );
}
