import { useMemo } from "react";
import type { SolvedProps } from "@/session/registry";
import { useShowOverlay } from "@/session/results/overlay";
import { useStepRange } from "@/session/stepping";
import { useView } from "@/session/view/view";
import { buildRowOverlay } from "@/views/runs/rowOverlay";
import { type Fit, useFit } from "./useFit";
import { type FittedView, fittedViewState } from "./viewState";

export default function FittedStep({ solved }: SolvedProps) {
  const { data: fit } = useFit(solved);
  const step = useView((view) => view.sweep ?? 0);
  const overlayKind = fittedViewState.useState((view) => view.overlayKind);
  useStepRange(fit?.iterations);
  useShowOverlay(
    useMemo(() => (fit ? buildFitOverlay(fit, step, overlayKind) : null), [fit, step, overlayKind]),
  );
  return null;
}

function buildFitOverlay(fit: Fit, step: number, overlayKind: FittedView["overlayKind"]) {
  const row = Math.min(step, fit.iterations);
  const description = overlayKind === "values" ? "fitted values" : "Bellman residuals";
  const warning = fit.verdict === "diverges" ? " (diverging)" : "";
  return buildRowOverlay(
    { ...fit, values: fit[overlayKind] },
    row,
    // These q-values look ahead from the fitted values, and give the next iteration's targets.
    row + 1,
    `Iteration ${row}: ${description}${warning}`,
  );
}
