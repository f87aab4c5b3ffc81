import { lazy } from "react";
import type { Analysis } from "@/session/registry";

type AnalysisViews = Pick<Analysis, "Panel" | "Summary" | "Overlay">;

/** Returns an analysis's components, which call `importViews` when one is first rendered. */
export function createLazyViews(
  importViews: () => Promise<{ default: AnalysisViews }>,
): AnalysisViews {
  const createLazyView = (name: keyof AnalysisViews) =>
    lazy(async () => ({ default: (await importViews()).default[name] }));
  return {
    Panel: createLazyView("Panel"),
    Summary: createLazyView("Summary"),
    Overlay: createLazyView("Overlay"),
  };
}
