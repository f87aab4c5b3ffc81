import { getHighlightProps } from "@/editor/canvas/highlight";
import { StateLink } from "@/editor/inspector/StateLink";
import type { Solved } from "@/session/results/solver";

/** A link to the state called `name`, or plain text if the drawing has no such state. */
export function StateReference({ solved, name }: { solved: Solved; name: string }) {
  const state = solved.request.drawing.states.find((candidate) => candidate.name === name);
  if (!state) return name;
  return (
    <span className="named-state" {...getHighlightProps([state.id])}>
      <StateLink state={state} />
    </span>
  );
}
