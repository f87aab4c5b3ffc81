import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { renderedSceneSlice } from "@/editor/canvas/renderedScene";
import { useViewport, zoomBy, zoomToFit } from "@/editor/canvas/viewport";
import { useSession } from "@/session/session";
import { MainView } from "@/views/shell/MainView";

const ZOOM_FACTOR = 1.5;

/**
 * The drawing, which pans and zooms without trapping the host page's scrolling. The wheel is left
 * to the host, and so is one finger unless the drawing is larger than the frame.
 */
export function EmbedViewport() {
  const { width, height } = renderedSceneSlice.useState(({ bounds }) => bounds);
  const isOverflowing = useViewport(({ k }) => k * width > innerWidth || k * height > innerHeight);
  return (
    <div
      className="embed-viewport"
      data-overflows={isOverflowing}
      onWheelCapture={(event) => {
        const isOnCanvas = (event.target as Element).closest(".canvas");
        if (isOnCanvas && !event.ctrlKey && !event.metaKey) event.stopPropagation();
      }}
    >
      <MainView />
    </div>
  );
}

export function ZoomButtons() {
  const session = useSession();
  const buttons = [
    { label: "Zoom out", Icon: ZoomOut, onClick: () => zoomBy(session, 1 / ZOOM_FACTOR) },
    { label: "Zoom in", Icon: ZoomIn, onClick: () => zoomBy(session, ZOOM_FACTOR) },
    { label: "Zoom to fit", Icon: Maximize, onClick: () => zoomToFit(session) },
  ];
  return (
    <div className="card zoom-buttons" data-covers="top">
      {buttons.map(({ label, Icon, onClick }) => (
        <button
          key={label}
          type="button"
          className="button small"
          aria-label={label}
          title={label}
          onClick={onClick}
        >
          <Icon />
        </button>
      ))}
    </div>
  );
}
