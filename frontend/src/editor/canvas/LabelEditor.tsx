import {
  type FocusEvent,
  type KeyboardEvent,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import {
  applyLabel,
  getInitialLabel,
  getLabelFields,
  getPrimaryField,
  type InlineEdit,
  readField,
} from "@/document/inlineEdit";
import type { Label, LabelField, Reading } from "@/document/label";
import type { Point } from "@/document/types";
import { cancelGesture, commitGesture, getDrawing } from "@/session/editor";
import { useSession } from "@/session/session";
import { Floating } from "./Floating";
import { confirmInlineEdit, hasLostFocus, restoreCanvasFocus } from "./inlineEditing";
import { getLabelHints } from "./labelHints";
import { ReadingQuestion } from "./ReadingQuestion";

/** What follows once the typed text has one reading: a field to focus, or the end of the edit. */
type NextStep = LabelField | "confirm" | "close";

/** The text being typed. It is split into the label's fields when the focus leaves `field`. */
interface TypedText {
  readonly field: LabelField;
  readonly text: string;
}

/** The fields for an element's name, probability and reward. */
export function LabelEditor({ target, position }: { target: InlineEdit; position: Point }) {
  const session = useSession();
  const [drawing] = useState(() => getDrawing(session));
  const [label, setLabel] = useState(() => getInitialLabel(drawing, target));
  const [typed, setTyped] = useState<TypedText>();
  const [stepAfterAnswer, setStepAfterAnswer] = useState<NextStep>();
  const [error, setError] = useState<string>();
  const inputs = useRef<Partial<Record<LabelField, HTMLInputElement | null>>>({});
  const captionId = useId();

  const fields = getLabelFields(drawing, target);
  const readings = typed ? readField(drawing, target, typed.field, typed.text) : [{}];
  const preview = { ...label, ...getCommonFields(readings) };
  const { placeholders, caption } = getLabelHints(drawing, target, preview);
  const nameTitle = target.kind === "state" ? "State" : "Action";
  const titles = { name: nameTitle, probability: "Probability", reward: "Reward" };

  const [focusRequest, setFocusRequest] = useState({ field: getPrimaryField(target) });
  // An effect, so that the selection covers the text that the shorthand has just put in the field.
  useLayoutEffect(() => {
    inputs.current[focusRequest.field]?.focus({ preventScroll: true });
    inputs.current[focusRequest.field]?.select();
  }, [focusRequest]);

  function acceptReading(reading: Reading, step: NextStep) {
    const nextLabel = { ...label, ...reading };
    setLabel(nextLabel);
    setTyped(undefined);
    setStepAfterAnswer(undefined);
    if (step !== "confirm" && step !== "close") return setFocusRequest({ field: step });
    const result = applyLabel(getDrawing(session), target, nextLabel);
    if ("error" in result) {
      setError(result.error);
      return setFocusRequest({ field: "name" });
    }
    confirmInlineEdit(session, result.drawing);
    if (step === "close") commitGesture(session);
    else restoreCanvasFocus(session);
  }

  function leaveField(step: NextStep) {
    if (readings.length > 1) setStepAfterAnswer(step);
    else acceptReading(readings[0] ?? {}, step);
  }

  function onKeyDown(event: KeyboardEvent, field: LabelField) {
    // During IME composition, Enter and Escape are handled by the input method.
    if (event.nativeEvent.isComposing) return;
    const index = fields.indexOf(field);
    if (event.key === "Enter") leaveField("confirm");
    else if (event.key === "Tab")
      leaveField(fields.at(index + (event.shiftKey ? -1 : 1)) ?? "confirm");
    else if (event.key === "Escape") {
      cancelGesture(session);
      restoreCanvasFocus(session);
    } else return;
    event.preventDefault();
  }

  function onBlur(event: FocusEvent<HTMLElement>) {
    if (!hasLostFocus(session, target, event)) return;
    if (stepAfterAnswer) event.target.focus();
    else leaveField("close");
  }

  function onFocus(field: LabelField) {
    if (!typed || typed.field === field) setStepAfterAnswer(undefined);
    // Ambiguous text must be corrected or explained before another field is edited.
    else if (stepAfterAnswer) inputs.current[typed.field]?.focus();
    else leaveField(field);
  }

  return (
    <Floating className="card label-editor" position={position} onBlur={onBlur}>
      <div className="label-fields">
        {fields.map((field) => {
          const value = typed?.field === field ? typed.text : preview[field];
          return (
            <label key={field} data-field={field} data-text={value || placeholders[field]}>
              <span>{titles[field]}</span>
              <input
                ref={(input) => {
                  inputs.current[field] = input;
                }}
                type="text"
                size={1}
                value={value}
                placeholder={placeholders[field]}
                aria-label={field === "name" ? `${nameTitle} name` : titles[field]}
                aria-invalid={field === "name" && error !== undefined}
                aria-describedby={captionId}
                autoCapitalize="off"
                autoComplete="off"
                autoCorrect="off"
                spellCheck={false}
                enterKeyHint="done"
                onChange={({ target: { value: text } }) => {
                  setTyped({ field, text });
                  setError(undefined);
                }}
                onKeyDown={(event) => onKeyDown(event, field)}
                onFocus={() => onFocus(field)}
              />
            </label>
          );
        })}
      </div>
      <p id={captionId} role={error && "alert"}>
        {error ?? (readings.length > 1 ? "" : caption)}
      </p>
      {typed && stepAfterAnswer && (
        <ReadingQuestion
          text={typed.text.trim()}
          readings={readings}
          nameTitle={nameTitle}
          onAnswer={(reading) => acceptReading(reading, stepAfterAnswer)}
          onDismiss={() => inputs.current[typed.field]?.focus()}
        />
      )}
    </Floating>
  );
}

/** Returns the fields that have the same value in all `readings`. */
function getCommonFields([first = {}, ...others]: readonly Reading[]): Partial<Label> {
  return Object.fromEntries(
    Object.entries(first).filter(([field, value]) =>
      others.every((reading) => Reflect.get(reading, field) === value),
    ),
  );
}
