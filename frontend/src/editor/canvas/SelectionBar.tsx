import type { MouseEvent } from "react";
import { CommandButton } from "@/session/controls/CommandButton";
import { Slot } from "@/session/controls/Slot";
import { useEditor } from "@/session/editor";
import { useSession } from "@/session/session";
import { Floating } from "./Floating";
import { useInteraction } from "./interaction";
import { getElementBounds, useRenderedScene } from "./renderedScene";
import { selectionCommands } from "./selectionCommands";
import { computeToolbarPosition } from "./toolbarPosition";
import { useViewport } from "./viewport";

/** A floating toolbar of the commands that are enabled for the selection. */
export function SelectionBar() {
  const isVisible = useInteraction(
    ({ explicitlySelected, dragging }) => explicitlySelected && !dragging,
  );
  return isVisible && <FloatingToolbar />;
}

function FloatingToolbar() {
  const session = useSession();
  const scene = useRenderedScene();
  const box = getElementBounds(scene, useEditor().selection);
  const transform = useViewport();
  if (!box) return null;
  return (
    <Floating
      className="card selection-bar"
      role="toolbar"
      aria-label="Selection"
      onMouseDown={preventFocusChange}
      position={(size) => computeToolbarPosition(scene, transform, box, size)}
    >
      {selectionCommands.map(
        ({ id, isEnabled }) => isEnabled?.(session) && <CommandButton key={id} id={id} />,
      )}
      <Slot name="selectionBar" />
    </Floating>
  );
}

/** Keeps the focus on the canvas, so that key events still apply to the selection. */
function preventFocusChange(event: MouseEvent): void {
  event.preventDefault();
}
