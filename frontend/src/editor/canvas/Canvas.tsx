import { Slot } from "@/session/controls/Slot";
import "./canvas.css";
import { type ReactNode, useCallback, useLayoutEffect } from "react";
import type { ElementAnnotations, Layers } from "@/scene/annotations";
import { Figure } from "@/scene/Figure";
import { useScene } from "@/scene/useScene";
import { EditorOnly } from "@/session/controls/EditorOnly";
import { useEditor } from "@/session/editor";
import { usePermission } from "@/session/permissions";
import { type Session, useSession } from "@/session/session";
import { ConnectionHint } from "./ConnectionHint";
import { attachClipboardListeners } from "./clipboard";
import { attachConnectionReset } from "./connection";
import { SURFACE_ID } from "./focus";
import { GestureOverlay } from "./GestureOverlay";
import { Highlights } from "./Highlights";
import { InlineEditor } from "./InlineEditor";
import { useInteraction } from "./interaction";
import { attachKeyListeners } from "./keyboard";
import { attachPointerListeners } from "./pointer";
import { renderedSceneSlice } from "./renderedScene";
import { SelectionBar } from "./SelectionBar";
import { TrajectoryLayer } from "./TrajectoryLayer";
import { attachViewport, useViewport } from "./viewport";

const DOT_SPACING = 24;

interface Props {
  readonly annotations: ElementAnnotations;
  readonly layers: Layers;
}

/** The full-window graph editor: the figure and its in-place editing controls. */
export function Canvas({ annotations, layers }: Props) {
  return (
    <div className="canvas">
      <Surface>
        <Highlights />
        <CurrentFigure annotations={annotations} layers={layers} />
        <EditorOnly>
          <GestureOverlay />
        </EditorOnly>
      </Surface>
      <EditorOnly>
        <SelectionBar />
        <ConnectionHint />
        <InlineEditor />
        <Slot name="canvas" />
      </EditorOnly>
    </div>
  );
}

function CurrentFigure({ annotations, layers }: Props) {
  const session = useSession();
  const drawing = useEditor((editor) => editor.drawing);
  const selection = useEditor((editor) => editor.selection);
  const scene = useScene(drawing, annotations, layers);
  useLayoutEffect(
    () => renderedSceneSlice.set(session, { ...scene, graph: scene }),
    [session, scene],
  );
  return (
    <>
      <Figure scene={scene} selection={selection} />
      <TrajectoryLayer scene={scene} />
    </>
  );
}

/** Takes the figure as `children`, so that panning and zooming do not re-render it. */
function Surface({ children }: { readonly children: ReactNode }) {
  const session = useSession();
  const transform = useViewport();
  const tool = useEditor((editor) => editor.tool);
  const canEdit = usePermission("edit");
  const isTyping = useEditor((editor) => editor.inlineEdits.length > 0);
  const mode = useInteraction(({ spacePressed, connection }) =>
    spacePressed ? "pan" : connection && "connect",
  );
  // Double the spacing at low zoom levels, so that the background dots do not merge.
  const dotSpacing =
    DOT_SPACING * transform.k * 2 ** Math.max(0, Math.ceil(Math.log2(0.7 / transform.k)));
  const attachSurface = useCallback(
    (svg: SVGSVGElement) => attachListeners(session, svg),
    [session],
  );
  const dotStyle = {
    backgroundSize: `${dotSpacing}px ${dotSpacing}px`,
    backgroundPosition: `${transform.x - dotSpacing / 2}px ${transform.y - dotSpacing / 2}px`,
  };
  return (
    <>
      <div className="canvas-dots" style={dotStyle} />
      <svg
        id={SURFACE_ID}
        ref={attachSurface}
        role="application"
        aria-label="Diagram"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the empty canvas also handles key events
        tabIndex={0}
        data-mode={mode ?? (canEdit ? tool : "view")}
        data-typing={isTyping || undefined}
      >
        <g transform={transform.toString()}>{children}</g>
      </svg>
    </>
  );
}

function attachListeners(session: Session, svg: SVGSVGElement): () => void {
  const controller = new AbortController();
  attachViewport(session, svg, controller.signal);
  attachPointerListeners(session, svg, controller.signal);
  attachKeyListeners(session, svg, controller.signal);
  attachClipboardListeners(session, controller.signal);
  attachConnectionReset(session, controller.signal);
  return () => controller.abort();
}
