import "./inlineEditor.css";
import { type MouseEvent, useEffect, useRef } from "react";
import { findById } from "@/document/drawing";
import type { InlineEdit } from "@/document/inlineEdit";
import type { Point } from "@/document/types";
import { getCenter } from "@/scene/geometry/box";
import { ORIGIN } from "@/scene/geometry/point";
import { useEditor } from "@/session/editor";
import { useSession } from "@/session/session";
import { LabelEditor } from "./LabelEditor";
import { NoteEditor } from "./NoteEditor";
import { getElementPosition, type RenderedScene, useRenderedScene } from "./renderedScene";
import { revealElements, toScreen, useViewport } from "./viewport";

/** The editor that opens on an element: the fields of its label, or the text of a note. */
export function InlineEditor() {
  const target = useEditor(({ inlineEdits }) => inlineEdits[0]);
  return target && <PositionedEditor key={target.id} target={target} />;
}

function PositionedEditor({ target }: { readonly target: InlineEdit }) {
  const session = useSession();
  const wasClicked = useRef(false);
  const position = toScreen(useViewport(), getEditorPosition(useRenderedScene(), target));

  useEffect(() => {
    // An on-screen keyboard shrinks the visual viewport, and may cover the edited element.
    const revealTarget = () => revealElements(session, [target.id]);
    visualViewport?.addEventListener("resize", revealTarget);
    return () => visualViewport?.removeEventListener("resize", revealTarget);
  }, [session, target]);

  function onMouseDown(event: MouseEvent) {
    // If the first click of a double-click opened the editor, the second must not move the caret.
    const isSecondClick = event.detail > 1 && !wasClicked.current;
    // A click on a title, or in Safari on a button, would move the focus out and close the editor.
    const isOnField = event.target instanceof Element && event.target.matches("input, textarea");
    if (isSecondClick || !isOnField) event.preventDefault();
    wasClicked.current = true;
  }

  const Editor = target.kind === "note" ? NoteEditor : LabelEditor;
  return (
    <div onMouseDownCapture={onMouseDown}>
      <Editor target={target} position={position} />
    </div>
  );
}

/** Returns the center of the label being edited, or the element's position if it has no label. */
function getEditorPosition(scene: RenderedScene, { kind, id }: InlineEdit): Point {
  const action = findById(scene.arrows, id)?.action ?? "";
  const hasSiblings = scene.arrows.some((arrow) => arrow.action === action && arrow.id !== id);
  const editsActionName = (kind === "new-connection" || kind === "new-action") && !hasSiblings;
  const label = (editsActionName && findById(scene.labels, action)) || findById(scene.labels, id);
  return label ? getCenter(label.box) : (getElementPosition(scene, id) ?? ORIGIN);
}
