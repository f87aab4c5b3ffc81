import { Name } from "@/scene/Name";
import { groupBy } from "@/shared/groupBy";
import { formatCellName } from "./QuestionCells";
import type { Mark } from "./worksheet";

const UNKNOWN_ERROR_EXPLANATION =
  "No known mistake gives this. Check your arithmetic, and any other answer that you built on.";

interface Props {
  readonly marks: readonly Mark[];
  readonly cellCount: number;
  /** Describes the cells that have no mark. */
  readonly unmarkedLabel?: string;
}

/** The score, and each distinct explanation with the cells that it applies to. */
export function Feedback({ marks, cellCount, unmarkedLabel = "not checked yet" }: Props) {
  const correctCount = marks.filter(({ verdict }) => verdict === "right").length;
  const misconceptions = marks.flatMap((mark) =>
    mark.slips.map(({ name, lesson: explanation }) => ({ name, explanation, mark })),
  );
  const otherErrors = marks
    .filter(({ verdict, message, slips }) => message || (verdict === "wrong" && !slips.length))
    .map((mark) => ({ name: "", explanation: mark.message || UNKNOWN_ERROR_EXPLANATION, mark }));
  // The misconception that explains the most answers is the most likely, so it is listed first.
  const errorGroups = [misconceptions, otherErrors].flatMap((errors) =>
    [...groupBy(errors, ({ name, explanation }) => `${name}: ${explanation}`)].sort(
      (a, b) => b[1].length - a[1].length,
    ),
  );
  return (
    <div className="feedback">
      <p className="score" data-all-correct={correctCount === cellCount}>
        {correctCount === cellCount ? "All right." : `${correctCount} of ${cellCount} right.`}
        {marks.length < cellCount && ` ${cellCount - marks.length} ${unmarkedLabel}.`}
      </p>
      {errorGroups.length > 0 && <h3>Why is mine different?</h3>}
      {errorGroups.map(([key, matches]) => (
        <div key={key} className="callout reason">
          <strong>{matches[0]?.name}</strong>
          <p>{matches[0]?.explanation}</p>
          {cellCount > 1 && (
            <p className="muted">
              In <Name name={matches.map(({ mark }) => formatCellName(mark)).join("; ")} />
            </p>
          )}
        </div>
      ))}
    </div>
  );
}
