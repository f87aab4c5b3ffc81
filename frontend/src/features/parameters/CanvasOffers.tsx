import "./parameters.css";
import { Floating } from "@/editor/canvas/Floating";
import { useInteraction } from "@/editor/canvas/interaction";
import { useRenderedScene } from "@/editor/canvas/renderedScene";
import { toScreen, useViewport } from "@/editor/canvas/viewport";
import { useEditor } from "@/session/editor";
import { findDiagnosticTargets } from "@/session/results/diagnostics";
import type { SolveResult } from "@/session/results/solver";
import { SliderOffers } from "./SliderOffers";

const GAP = 4;

/** Offers a slider below the message of each unknown name on the drawing. */
export default function CanvasOffers({ result }: { readonly result: SolveResult }) {
  const { graph } = useRenderedScene();
  const transform = useViewport();
  const isTyping = useEditor((editor) => editor.inlineEdits.length > 0);
  const isDragging = useInteraction((interaction) => interaction.dragging);
  if (isTyping || isDragging) return null;
  const offeredNames = new Set<string | undefined>();
  return graph?.problems.map(({ id, box }) => {
    const problems = result.problems.filter(
      (problem) =>
        problem.code === "unknown-name" &&
        !offeredNames.has(problem.parameter) &&
        findDiagnosticTargets(result.request.drawing, problem).includes(id),
    );
    if (problems.length === 0) return null;
    for (const { parameter } of problems) offeredNames.add(parameter);
    const { x, y } = toScreen(transform, { x: box.x + box.width / 2, y: box.y + box.height });
    return (
      <Floating
        key={id}
        className="canvas-offer"
        position={({ height }) => ({ x, y: y + height / 2 + GAP })}
      >
        <SliderOffers problems={problems} />
      </Floating>
    );
  });
}
