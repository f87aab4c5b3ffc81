import { useEffect } from "react";
import { zoomToFit } from "@/editor/canvas/viewport";
import { useSession } from "@/session/session";

/** Refits the drawing when a component starts to cover part of the canvas, and when it stops. */
export function useZoomToFit(isCovering = true): void {
  const session = useSession();
  useEffect(() => {
    if (!isCovering) return;
    zoomToFit(session);
    return () => zoomToFit(session);
  }, [session, isCovering]);
}
