import { pluralize } from "@/shared/pluralize";
import type { ClassResults } from "../api";

const MAX_LISTED_MISTAKES = 4;

interface Props {
  readonly results: ClassResults;
  readonly isProjected: boolean;
}

/** Each question's ratio of correct submissions and most frequent mistakes. It renders no name or id. */
export function Statistics({ results, isProjected }: Props) {
  const { marked_count: markedCount, unmarked_count: unmarkedCount, statistics } = results;
  return (
    <section className="card statistics" aria-label="Statistics" data-projected={isProjected}>
      <h2 aria-live="polite">
        {markedCount + unmarkedCount} of {pluralize(results.students.length, "student")} submitted
      </h2>
      {unmarkedCount > 0 && <p className="muted">{unmarkedCount} still to be marked.</p>}
      <ol>
        {statistics.map(
          ({ topic, title, right_count: correctCount, mean_credit, mistakes }, index) => (
            <li key={topic}>
              <p>
                <strong>
                  {index + 1}. {title}
                </strong>
                {markedCount > 0 && (
                  <span>
                    {formatPercentage(correctCount / markedCount)} all right{" "}
                    <span className="muted">· mean {formatPercentage(mean_credit)}</span>
                  </span>
                )}
              </p>
              <div className="ratio-bar" aria-hidden>
                <span
                  style={{ width: formatPercentage(correctCount / Math.max(1, markedCount)) }}
                />
              </div>
              <ul>
                {mistakes.slice(0, MAX_LISTED_MISTAKES).map(({ name, student_count: count }) => (
                  <li key={name}>
                    <strong>{pluralize(count, "student")}:</strong> {name}
                  </li>
                ))}
              </ul>
            </li>
          ),
        )}
      </ol>
    </section>
  );
}

/** Rounds down, so that 100% means all. The offset absorbs binary rounding error. */
function formatPercentage(fraction: number): string {
  return `${Math.floor(100 * fraction + 1e-9)}%`;
}
