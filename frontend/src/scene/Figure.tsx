import { memo } from "react";
import type { Id } from "@/document/types";
import { ArrowShape } from "./figure/ArrowShape";
import { DotShape } from "./figure/DotShape";
import { computeEmphasis } from "./figure/emphasis";
import { StateShape } from "./figure/StateShape";
import { LabelShape, NoteShape, ProblemShape } from "./figure/TextShapes";
import type { Scene } from "./types";
import "./figure/figure.css";

interface Props {
  readonly scene: Scene;
  readonly selection: ReadonlySet<Id>;
}

/**
 * Renders `scene` as an SVG group. It handles no events: interactive parts have `data-id` and
 * `data-part` attributes, for event delegation by the parent.
 */
export const Figure = memo(function Figure({ scene, selection }: Props) {
  const emphasis = computeEmphasis(scene, selection);
  return (
    <g className="figure" data-stale={scene.stale || undefined}>
      {scene.states.map((state) => (
        <StateShape key={state.id} state={state} emphasis={emphasis.getStateEmphasis(state.id)} />
      ))}
      {scene.dots.map((dot) => (
        <DotShape
          key={dot.id}
          dot={dot}
          emphasis={emphasis.getPartEmphasis(dot.id, dot.id, dot.state)}
        />
      ))}
      {scene.arrows.map((arrow) => (
        <ArrowShape
          key={arrow.id}
          arrow={arrow}
          emphasis={emphasis.getPartEmphasis(arrow.id, arrow.action, arrow.state)}
        />
      ))}
      {scene.labels.map((label) => (
        <LabelShape
          key={label.id}
          label={label}
          emphasis={emphasis.getPartEmphasis(label.id, label.action, label.state)}
        />
      ))}
      {scene.notes.map((note) => (
        <NoteShape key={note.id} note={note} selected={selection.has(note.id)} />
      ))}
      {scene.problems.map((problem) => (
        <ProblemShape key={problem.id} problem={problem} />
      ))}
    </g>
  );
});
