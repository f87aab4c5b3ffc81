import "./thresholds.css";
import { Ellipsis } from "lucide-react";
import { useHasHiddenValues } from "@/session/visibility";
import { Tooltip } from "@/shared/Tooltip";
import { useSize } from "@/shared/useSize";
import { spreadPositions } from "./spreadPositions";
import {
  describeThreshold,
  formatThresholdValue,
  MAX_MARKS,
  summarizeThresholds,
  type ThresholdSet,
} from "./thresholds";

/** The width of `.threshold-mark`, in pixels. */
const MARK_WIDTH = 12;

interface Props {
  readonly set: ThresholdSet;
  /** Called with the value of the clicked mark, as a literal. */
  readonly onSelect: (literal: string) => void;
  readonly onShowDetails: () => void;
}

/** Tick marks on a slider, one at each value where the optimal policy changes. */
export function ThresholdMarks({ set, onSelect, onShowDetails }: Props) {
  const [ref, size] = useSize();
  // The tooltips would reveal the optimal actions.
  if (useHasHiddenValues()) return null;
  const { thresholds, min, max, isComplete } = set;
  const exceedsMarkLimit = thresholds.length > MAX_MARKS;
  const caveat = (exceedsMarkLimit || !isComplete) && summarizeThresholds(set);
  const markedThresholds = exceedsMarkLimit || !size ? [] : thresholds;
  const width = size?.width ?? 0;
  const tickPositions = markedThresholds.map(({ value }) => (width * (value - min)) / (max - min));
  // The heads of close marks move apart so that each can be clicked. Their ticks do not move.
  const headPositions = spreadPositions(tickPositions, width, MARK_WIDTH);
  return (
    <div ref={ref} className="threshold-marks">
      {markedThresholds.map((threshold, index) => (
        <Tooltip key={threshold.value} label={describeThreshold(set, threshold)}>
          <button
            type="button"
            className="threshold-mark"
            // The Analyse tab provides keyboard access to the same thresholds.
            tabIndex={-1}
            aria-label={describeThreshold(set, threshold)}
            style={{ left: headPositions[index] }}
            onClick={() => onSelect(formatThresholdValue(set, threshold))}
          />
        </Tooltip>
      ))}
      <svg className="threshold-ticks" aria-hidden="true">
        {markedThresholds.map(({ value }, index) => (
          <path key={value} d={`M${headPositions[index]} 0L${tickPositions[index]} 7V21`} />
        ))}
      </svg>
      {caveat && (
        <Tooltip label={caveat}>
          <button
            type="button"
            className="threshold-warning"
            aria-label={caveat}
            onClick={onShowDetails}
          >
            <Ellipsis />
          </button>
        </Tooltip>
      )}
    </div>
  );
}
