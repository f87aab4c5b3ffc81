import { lazy } from "react";

export const LazyTable = lazy(() => import("./Table"));
