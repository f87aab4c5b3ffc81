import { ArrowLeft, ArrowRight, CopyPlus, Trash2 } from "lucide-react";
import type { Lesson, LessonPosition, PreparedQuestion, Slide } from "@/document/lesson";
import { getSlide, getSlideTitle } from "@/document/lessonEdits";
import { playerSlice } from "@/drafts/lessons/player";
import { captureView } from "@/drafts/lessons/slideView";
import { useEditor } from "@/session/editor";
import { useIsMarkovChain } from "@/session/methods";
import { useSession } from "@/session/session";
import { groupBy } from "@/shared/groupBy";
import { pluralize } from "@/shared/pluralize";
import { SlideText } from "@/views/screen/SlideText";
import { IconButton } from "./IconButton";
import { LessonTextField } from "./LessonTextField";
import { StepFields } from "./StepFields";
import {
  addSlide,
  deleteSlide,
  detachOpenModel,
  reorderSlide,
  updateOpenSlide,
} from "./slideActions";

interface Props {
  readonly lesson: Lesson;
  readonly position: LessonPosition;
}

/** The open slide's text, steps and question. Its model is edited on the canvas. */
export function SlideForm({ lesson, position }: Props) {
  const session = useSession();
  const index = position.slide;
  const slide = getSlide(lesson, index);
  const sameModelSlideCount = lesson.slides.filter(({ model }) => model === slide.model).length;
  const areNotesHidden = playerSlice.useState((player) => player.areNotesHidden);
  const bindField = (kind: "heading" | "text" | "notes") => ({
    kind,
    value: slide[kind] ?? "",
    onChange: (text: string) => updateOpenSlide(session, { [kind]: text || undefined }),
  });
  return (
    <>
      <div className="lesson-row">
        <h2>Slide {index + 1}</h2>
        <IconButton
          label="Move the slide earlier"
          icon={ArrowLeft}
          disabled={index === 0}
          onClick={() => reorderSlide(session, index, index - 1)}
        />
        <IconButton
          label="Move the slide later"
          icon={ArrowRight}
          disabled={index === lesson.slides.length - 1}
          onClick={() => reorderSlide(session, index, index + 1)}
        />
        <IconButton
          label="New slide of this view"
          icon={CopyPlus}
          onClick={() => addSlide(session, captureView(session))}
        />
        <IconButton
          label="Delete the slide"
          icon={Trash2}
          disabled={lesson.slides.length === 1}
          onClick={() =>
            confirm(`Delete the slide “${getSlideTitle(slide)}”?`) && deleteSlide(session)
          }
        />
      </div>
      <StepFields slide={slide} position={position} />
      <LessonTextField label="Heading" {...bindField("heading")} />
      <LessonTextField label="Text" placeholder="Put TeX between $ signs" {...bindField("text")} />
      {slide.text?.includes("$") && (
        <figure className="callout" aria-label="Preview of the text">
          <SlideText text={slide.text} />
        </figure>
      )}
      {areNotesHidden ? (
        <button
          type="button"
          className="button small outlined"
          onClick={() => playerSlice.set(session, { areNotesHidden: false })}
        >
          Show the notes
        </button>
      ) : (
        <LessonTextField
          label="Notes"
          placeholder="Only the presenter sees these"
          {...bindField("notes")}
        />
      )}
      <QuestionFields question={slide.question} />
      {sameModelSlideCount > 1 && (
        <p className="muted">
          An edit of this model changes {pluralize(sameModelSlideCount, "slide")}.{" "}
          <button
            type="button"
            className="button small outlined"
            onClick={() => detachOpenModel(session)}
          >
            Give this slide its own copy
          </button>
        </p>
      )}
    </>
  );
}

function QuestionFields({ question }: Pick<Slide, "question">) {
  const session = useSession();
  const { states, actions } = useEditor((editor) => editor.drawing);
  const isChain = useIsMarkovChain();
  const actionsByState = groupBy(actions, ({ state }) => state);
  const listStates = (kind: PreparedQuestion["kind"]) =>
    states
      .filter(({ id, terminal }) =>
        kind === "value" ? !terminal : (actionsByState.get(id)?.length ?? 0) > 1,
      )
      .map(({ name }) => name);
  const names = question ? listStates(question.kind) : [];

  function setKind(kind: PreparedQuestion["kind"] | "") {
    const candidates = kind ? listStates(kind) : [];
    const state = candidates.find((name) => name === question?.state) ?? candidates[0];
    updateOpenSlide(session, {
      question: kind && state !== undefined ? { kind, state } : undefined,
    });
  }

  return (
    <fieldset className="lesson-field">
      <label className="lesson-field">
        Question for the class
        <select
          className="field"
          value={question?.kind ?? ""}
          onChange={({ target }) => setKind(target.value as PreparedQuestion["kind"])}
        >
          <option value="">None</option>
          <option value="value" disabled={listStates("value").length === 0}>
            {isChain ? "A state’s probability" : "A state’s value"}
          </option>
          <option value="action" disabled={listStates("action").length === 0}>
            A state’s best action
          </option>
        </select>
      </label>
      {question && (
        <select
          className="field"
          aria-label="State that the question is about"
          value={question.state}
          onChange={({ target }) =>
            updateOpenSlide(session, { question: { ...question, state: target.value } })
          }
        >
          {[...new Set([...names, question.state])].map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      )}
      {question && !states.some(({ name }) => name === question.state) && (
        <p className="field-error" role="alert">
          The model has no state “{question.state}”, so the question will be skipped.
        </p>
      )}
    </fieldset>
  );
}
