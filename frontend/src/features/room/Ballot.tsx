import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useEffect, useState } from "react";
import { ApiError } from "@/api/client";
import type { Poll } from "@/api/types";
import { createRandomId } from "@/drafts/draft";
import { Name } from "@/scene/Name";
import { createStorageMirror } from "@/shared/storageMirror";
import { AnswerHistogram, PollPrompt } from "@/views/polls/AnswerHistogram";
import { postAnswer } from "./api";

interface Voter {
  /** A random id, so that the server can count a browser once without identifying its user. */
  readonly browser: string;
  readonly last: { readonly room: string; readonly question: number; readonly text: string } | null;
}

const MAX_RETRY_COUNT = 3;

const voter = createStorageMirror<Voter>(
  { browser: createRandomId() + createRandomId(), last: null },
  { name: "mdpboard.voter" },
);

async function submitVote(room: string, question: number, text: string): Promise<void> {
  // Store the id before sending it, in case the response is lost.
  voter.updateState(({ browser }) => ({ browser }));
  const { browser } = voter.useStore.getState();
  await postAnswer(room, { question, browser, answer: text });
  voter.updateState(() => ({ last: { room, question, text } }));
}

/** The poll on a student's screen: a form while it is open, then the class's answers. */
export function Ballot({ room, poll }: { room: string; poll: Poll }) {
  useEffect(voter.followOtherTabs, []);
  const submittedAnswer = voter.useStore(
    ({ last }) => last?.room === room && last.question === poll.number && last.text,
  );
  const { mutate, error, isPending } = useMutation({
    mutationFn: (text: string) => submitVote(room, poll.number, text),
    retry: (failureCount, error) => !(error instanceof ApiError) && failureCount < MAX_RETRY_COUNT,
  });
  const canAnswer = poll.phase === "open" && submittedAnswer === false;
  const Form = poll.kind === "value" ? ValueForm : ActionForm;
  return (
    <section className="card poll" aria-label="Question" aria-live="polite">
      <PollPrompt poll={poll} />
      {canAnswer && <Form poll={poll} isSubmitting={isPending} onSubmit={mutate} />}
      {canAnswer && error && <p role="alert">{error.message}</p>}
      <AnswerHistogram poll={poll} />
      <p className="muted">
        {submittedAnswer !== false &&
          `You answered ${poll.kind === "action" ? `“${submittedAnswer}”` : submittedAnswer}.`}
        {canAnswer && (isPending ? "Sending…" : "One answer each, and anonymous.")}
      </p>
    </section>
  );
}

interface FormProps {
  poll: Poll;
  isSubmitting: boolean;
  onSubmit: (answer: string) => void;
}

const ONE_DECIMAL_PLACE = /^[^/]*[.,]\d\s*$/;

function ValueForm({ isSubmitting, onSubmit }: FormProps) {
  const [text, setText] = useState("");
  const [warnedText, setWarnedText] = useState<string>();
  function handleSubmit(event: FormEvent) {
    event.preventDefault();
    // Only one answer counts. The warning is for every short decimal, so it reveals nothing.
    if (ONE_DECIMAL_PLACE.test(text) && text !== warnedText) setWarnedText(text);
    else onSubmit(text.trim());
  }
  return (
    <form onSubmit={handleSubmit}>
      {/* Not a number field: a phone's keypad for those may lack the minus and the slash. */}
      <input
        type="text"
        className="field"
        aria-label="Your answer"
        placeholder="such as −1.25 or 5/4"
        autoComplete="off"
        enterKeyHint="send"
        maxLength={100}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <button type="submit" className="button primary" disabled={isSubmitting || !text.trim()}>
        Send
      </button>
      {text === warnedText && (
        <p role="alert">
          If you rounded, give at least two decimal places. If {text.trim()} is exact, send it
          again.
        </p>
      )}
    </form>
  );
}

function ActionForm({ poll, isSubmitting, onSubmit }: FormProps) {
  return (
    <form>
      {poll.choices.map((choice) => (
        <button
          key={choice}
          type="button"
          className="button outlined"
          disabled={isSubmitting}
          onClick={() => onSubmit(choice)}
        >
          <Name name={choice} />
        </button>
      ))}
    </form>
  );
}
