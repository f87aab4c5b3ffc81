import { lazy } from "react";
import { LazyBoundary } from "../LazyBoundary";
import type { CursorProps } from "./Plot";

const Plot = lazy(() => import("./Plot"));

interface Props extends CursorProps {
  label: string;
  /** Undefined while loading. */
  figure: object | undefined;
  /** Displayed instead of the chart. */
  error?: Error | null;
}

export function Chart({ label, figure, error, ...cursorProps }: Props) {
  if (error) return <p className="callout">{error.message}</p>;
  return (
    <figure className="chart" aria-label={label}>
      <LazyBoundary contentName="The chart">
        {figure && <Plot {...{ label, figure }} {...cursorProps} />}
      </LazyBoundary>
    </figure>
  );
}
