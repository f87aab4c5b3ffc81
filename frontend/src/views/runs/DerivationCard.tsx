import "./derivationCard.css";
import type { ReactNode } from "react";
import { useOverlay } from "@/session/results/overlay";
import { useZoomToFit } from "../shell/useZoomToFit";

interface Props {
  label: string;
  children: ReactNode;
}

/**
 * A step's derivation, below the drawing. Its height is fixed, so steps do not refit the viewport.
 */
export function DerivationCard({ label, children }: Props) {
  // The overlay's caption mounts after the card and shifts it up, so refit only then.
  useZoomToFit(useOverlay() !== undefined);
  return (
    <figure className="card derivation-card" aria-label={label}>
      {children}
    </figure>
  );
}
