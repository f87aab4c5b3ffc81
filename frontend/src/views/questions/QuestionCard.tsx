import "./worksheet.css";
import "./print.css";
import type { ReactNode } from "react";
import { isMarkovChain } from "@/document/markovChain";
import { renderTopicSymbol } from "./topics";
import type { Question, Worksheet } from "./worksheet";

interface Props {
  readonly worksheet: Worksheet;
  readonly question: Question;
  /** The position in the worksheet, from 0. */
  readonly index: number;
  readonly children: ReactNode;
}

/** A question's heading and task, followed by `children`. */
export function QuestionCard({ worksheet, question, index, children }: Props) {
  const { title } = question;
  return (
    <section className="card question" aria-label={title}>
      <h2>
        {index + 1}. {title} {renderTopicSymbol(question.topic, worksheet.drawing, question.sweeps)}
      </h2>
      <p className="task">{question.prompt}</p>
      {question.listing && (
        <div className="question-listing">
          {question.listing.split("\n\n").map((block) => (
            <pre key={block} className="rules-text">
              {block}
            </pre>
          ))}
        </div>
      )}
      {children}
    </section>
  );
}

export function NumberFormatHint({ worksheet }: { readonly worksheet: Worksheet }) {
  return (
    <p className="muted">
      Give fractions, such as 7/3, or decimals to at least two places.
      {worksheet.weights.discount.value === 1 &&
        !isMarkovChain(worksheet.drawing) &&
        " At γ = 1 a value may be inf, −inf or undefined."}
    </p>
  );
}
