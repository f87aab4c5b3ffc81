import { findById } from "@/document/drawing";
import { useEditor } from "@/session/editor";
import { useInteraction } from "./interaction";
import { getUncoveredArea } from "./viewport";

/** Names the target of a pending connection that is not being dragged, and how to confirm it. */
export function ConnectionHint() {
  const connection = useInteraction(({ connection, dragging }) => (dragging ? null : connection));
  return (
    <div role="status">
      {connection && <Hint target={connection.target} movesTail={connection.role === "tail"} />}
    </div>
  );
}

function Hint({
  target = "",
  movesTail,
}: {
  readonly target?: string;
  readonly movesTail: boolean;
}) {
  const name = useEditor(
    ({ drawing }) => (findById(drawing.states, target) ?? findById(drawing.actions, target))?.name,
  );
  const area = getUncoveredArea();
  return (
    <p className="card connection-hint" style={{ left: area.width / 2, top: area.y + area.height }}>
      <strong>{movesTail ? `From ${name ?? "…"}` : `To ${name ?? "a new state"}`}</strong>
      Click a state or empty space, or use the arrow keys and Enter
    </p>
  );
}
