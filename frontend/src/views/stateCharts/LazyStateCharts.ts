import { lazy } from "react";

export const LazyStateCharts = lazy(() => import("./StateCharts"));
