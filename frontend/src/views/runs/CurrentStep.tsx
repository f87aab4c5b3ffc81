import { useEffect } from "react";
import { useAlgorithm } from "@/session/methods";
import { useOverlay } from "@/session/results/overlay";
import { isSolved, useSolver } from "@/session/results/solver";
import { useSession } from "@/session/session";
import {
  goToNextStep,
  hasNextStep,
  pausePlayback,
  showExactValues,
  usePlayback,
} from "@/session/stepping";
import { useView } from "@/session/view/view";
import { LazyBoundary } from "@/shared/LazyBoundary";
import { OverlayBoundary } from "../OverlayBoundary";

const STEP_DURATION_MS = 600;

/** Overlays the view's current step on the drawing, and shows its equation if it has one. */
export function CurrentStep() {
  const session = useSession();
  const isActive = useView((view) => view.sweep !== null);
  const valueSource = useView((view) => view.valueSource);
  const { Step } = useAlgorithm();
  const result = useSolver((solver) => solver.result);
  usePlaybackTimer();
  if (!isActive || !isSolved(result)) return null;
  // Without a key, the previous `Step` stays mounted while the next one loads, and the step
  // commands use its range.
  const key = session.registry.algorithms.find((algorithm) => algorithm.Step === Step)?.id;
  return (
    <LazyBoundary key={key} contentName="This step">
      <OverlayBoundary solved={result} close={showExactValues}>
        <Step solved={result} valueSource={valueSource} />
      </OverlayBoundary>
    </LazyBoundary>
  );
}

/** Starts each step's timer once the step is displayed, so slow responses skip no step. */
function usePlaybackTimer(): void {
  const session = useSession();
  const playing = usePlayback((playback) => playback.playing);
  const overlay = useOverlay();
  useEffect(() => {
    if (!playing || !overlay || overlay.isPlaceholder) return;
    if (!hasNextStep(session)) return pausePlayback(session);
    const timer = setTimeout(() => goToNextStep(session), STEP_DURATION_MS);
    return () => clearTimeout(timer);
  }, [session, playing, overlay]);
}
