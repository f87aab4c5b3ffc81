import { type KeyboardEvent, useId } from "react";
import type { Reading } from "@/document/label";
import { describeReading } from "./labelHints";

interface Props {
  readonly text: string;
  readonly readings: readonly Reading[];
  readonly nameTitle: string;
  readonly onAnswer: (reading: Reading) => void;
  readonly onDismiss: () => void;
}

/**
 * Asks which of `readings` is meant by `text`. A digit key answers. The group has the focus instead
 * of a button, so that a second Enter does not choose a reading unseen.
 */
export function ReadingQuestion({ text, readings, nameTitle, onAnswer, onDismiss }: Props) {
  const titleId = useId();

  function onKeyDown(event: KeyboardEvent) {
    // No key may reach the page's shortcuts while the label is unconfirmed.
    event.stopPropagation();
    // `code` identifies the digit under an input method, and on layouts where digits need Shift.
    const digit = /^\d$/.test(event.key) ? event.key : event.code.replace("Digit", "");
    const reading = readings[Number(digit) - 1];
    if (reading) onAnswer(reading);
    else if (event.key === "Escape" || event.key === "Backspace") onDismiss();
    else return;
    event.preventDefault();
  }

  return (
    <fieldset
      ref={focusElement}
      className="reading-question"
      tabIndex={-1}
      aria-labelledby={titleId}
      onKeyDown={onKeyDown}
    >
      <strong id={titleId}>What does “{text}” mean?</strong>
      {readings.map((reading, index) => {
        const description = describeReading(reading, nameTitle);
        return (
          <button
            key={description}
            type="button"
            className="button"
            onClick={() => onAnswer(reading)}
          >
            <kbd>{index + 1}</kbd> {description}
          </button>
        );
      })}
    </fieldset>
  );
}

function focusElement(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
}
