import "./poll.css";
import { Check } from "lucide-react";
import type { CSSProperties } from "react";
import type { Poll } from "@/api/types";
import { Name } from "@/scene/Name";
import { useIsMarkovChain } from "@/session/methods";
import { isNumericName } from "../stateNames";
import { buildHistogramRows, describeCorrectAnswer } from "./histogram";

export function QuestionText({ kind, state, prompt }: Pick<Poll, "kind" | "state" | "prompt">) {
  const quantity = useIsMarkovChain() ? "probability" : "value";
  return (
    <>
      {kind === "value" ? `What will the ${quantity} of ` : "Which action is best in "}
      {isNumericName(state) && "state "}
      <Name name={state} />
      {kind === "value" && " be"}
      {prompt && ` ${prompt}`}?
    </>
  );
}

export function PollPrompt({ poll }: { poll: Poll }) {
  const { kind, phase } = poll;
  return (
    <>
      <h2>
        <QuestionText {...poll} />
      </h2>
      {kind === "value" && phase === "open" && (
        <p className="muted">Give a fraction, or at least two decimal places.</p>
      )}
    </>
  );
}

/**
 * The distribution of answers once the poll is closed, and the correct ones once it is revealed.
 */
export function AnswerHistogram({ poll }: { poll: Poll }) {
  if (!poll.spread) return null;
  const rows = buildHistogramRows(poll);
  const maxCount = Math.max(1, ...rows.map(({ count }) => count));
  return (
    <>
      <ul className="poll-histogram" aria-label="Answers">
        {rows.map(({ label, count, isCorrect, isImprecise }) => (
          <li
            key={label}
            data-correct={isCorrect}
            style={{ "--bar-width": `${(100 * count) / maxCount}%` } as CSSProperties}
          >
            <span className="poll-answer">
              <Name name={label} />
            </span>
            {isCorrect && <Check role="img" aria-hidden={false} aria-label="right" />}
            {isImprecise && <span className="poll-imprecise"> needs more digits</span>}{" "}
            <span className="poll-count">{count}</span>
          </li>
        ))}
      </ul>
      {poll.truth && (
        <p className="poll-correct-answer">
          {describeCorrectAnswer(poll)}
          <br />
          {poll.right} of {poll.answered} right
        </p>
      )}
    </>
  );
}
