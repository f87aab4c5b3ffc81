import "./fields.css";
import "@/shared/asyncButton.css";
import { useState } from "react";
import { isLesson } from "@/document/lesson";
import { type Draft, getDraftKind } from "@/drafts/draft";
import { captureView } from "@/drafts/lessons/slideView";
import { navigateTo } from "@/drafts/navigation";
import { listDrafts, useDrafts } from "@/drafts/storage";
import { getDraftTitle } from "@/drafts/title";
import { DialogFrame } from "@/session/controls/DialogFrame";
import { closeDialog } from "@/session/dialogs";
import { getCommittedDrawing } from "@/session/editor";
import { getAlgorithm } from "@/session/methods";
import { hasPermission } from "@/session/permissions";
import { getRootSession, type Session, useSession } from "@/session/session";
import { viewState } from "@/session/view/view";
import { pluralize } from "@/shared/pluralize";
import { useSingleMutation } from "@/shared/useSingleMutation";
import {
  appendSlide,
  appendStep,
  canAppendStep,
  editStoredLesson,
  storeNewLesson,
} from "./addToLesson";
import { LessonTextField } from "./LessonTextField";
import {
  applySidePaneChoice,
  getSidePaneChoice,
  type SidePaneChoice,
  SidePaneField,
} from "./SidePaneField";

export default function AddToLessonDialog() {
  const [savedDraft, setSavedDraft] = useState<Draft>();
  return (
    <DialogFrame title="Add to lesson">
      <div className="sheet-body add-to-lesson">
        {savedDraft ? <Confirmation draft={savedDraft} /> : <CaptureForm onSaved={setSavedDraft} />}
      </div>
    </DialogFrame>
  );
}

/** In the editor, the suggestion follows the open tab of the side panel. */
function suggestSidePane(session: Session): SidePaneChoice {
  const choice = getSidePaneChoice(session);
  const { tab, panelOpen, isPanelWide, sweep } = viewState.get(session);
  if (choice !== "none" || !panelOpen || hasPermission(session, "project")) return choice;
  if (tab === getAlgorithm(session).tab) return "chart";
  if (tab === "analyse" && sweep === null) return "analysis";
  return isPanelWide ? "matrices" : "none";
}

function CaptureForm({ onSaved }: { readonly onSaved: (draft: Draft) => void }) {
  const session = useSession();
  const lessons = listDrafts(useDrafts()).filter((draft) => getDraftKind(draft) === "lesson");
  const [draftId, setDraftId] = useState(lessons[0]?.id ?? "");
  const [title, setTitle] = useState("");
  const [heading, setHeading] = useState("");
  const [sidePane, setSidePane] = useState(() => suggestSidePane(session));
  const draft = lessons.find(({ id }) => id === draftId);
  const capture = {
    drawing: getCommittedDrawing(session),
    view: applySidePaneChoice(session, captureView(session), sidePane),
    heading: heading.trim(),
  };
  const { mutate, error } = useSingleMutation({
    mutationFn: (append: typeof appendSlide) =>
      draft
        ? editStoredLesson(session, draft, (lesson) => append(lesson, capture))
        : storeNewLesson(title.trim(), capture),
    onSuccess: onSaved,
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        mutate(appendSlide);
      }}
    >
      <p className="muted">
        The slide shows this model as it is on screen: its step, sliders, layers and hidden values.
      </p>
      {lessons.length > 0 && (
        <label className="lesson-field">
          Lesson
          <select
            className="field"
            value={draftId}
            onChange={({ target }) => setDraftId(target.value)}
          >
            {lessons.map((lesson) => (
              <option key={lesson.id} value={lesson.id}>
                {getDraftTitle(lesson)}
              </option>
            ))}
            <option value="">A new lesson</option>
          </select>
        </label>
      )}
      {!draft && (
        <LessonTextField
          kind="heading"
          label="Title of the new lesson"
          value={title}
          onChange={setTitle}
        />
      )}
      <LessonTextField kind="heading" label="Heading" value={heading} onChange={setHeading} />
      <SidePaneField value={sidePane} onChange={setSidePane} />
      <div className="steps">
        <button type="submit" className="button primary">
          Add as a slide
        </button>
        {draft && isLesson(draft.content) && canAppendStep(draft.content, capture) && (
          <button type="button" className="button outlined" onClick={() => mutate(appendStep)}>
            Add as a step of the last slide
          </button>
        )}
        {error && (
          <p className="step-error" role="alert">
            {error.message}
          </p>
        )}
      </div>
    </form>
  );
}

function Confirmation({ draft }: { readonly draft: Draft }) {
  const session = useSession();
  const slideCount = isLesson(draft.content) ? draft.content.slides.length : 0;
  function openLesson() {
    closeDialog(session);
    navigateTo(getRootSession(session), { draft: draft.id });
  }
  return (
    <>
      <p role="status">
        Added. “{getDraftTitle(draft)}” has {pluralize(slideCount, "slide")}, and is in My diagrams.
      </p>
      <div className="steps">
        <button
          ref={focusElement}
          type="button"
          className="button primary"
          onClick={() => closeDialog(session)}
        >
          Continue here
        </button>
        <button type="button" className="button outlined" onClick={openLesson}>
          Open the lesson
        </button>
      </div>
    </>
  );
}

function focusElement(element: HTMLElement | null): void {
  element?.focus();
}
