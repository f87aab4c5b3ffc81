import { type ReactNode, useMemo } from "react";
import { DRAWING_BOUNDARY_ID, useBoundaryStatus } from "@/session/results/freshness";
import { useShowOverlay, type ValueOverlay } from "@/session/results/overlay";
import { ResultBoundary } from "@/session/results/ResultBoundary";

interface Props extends Pick<ValueOverlay, "solved" | "close"> {
  children: ReactNode;
}

/**
 * Wraps a view that puts numbers on the drawing, which is then stale whenever the view's results
 * are. If the server rejects one, the drawing has no numbers, and the reason as its caption.
 */
export function OverlayBoundary({ solved, close, children }: Props) {
  const caption = useBoundaryStatus(DRAWING_BOUNDARY_ID, "rejection");
  useShowOverlay(
    useMemo(
      () => (caption ? { solved, caption, values: {}, close } : null),
      [solved, caption, close],
    ),
  );
  return <ResultBoundary id={DRAWING_BOUNDARY_ID}>{children}</ResultBoundary>;
}
