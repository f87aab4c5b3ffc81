/** Lessons: adding slides to one, editing, reading and printing it, and the presenter's window. */

import { ListPlus, NotebookText } from "lucide-react";
import { lazy } from "react";
import { importLessonEditor } from "@/drafts/lessons/lazy";
import { hasOpenLesson } from "@/drafts/openLesson";
import { type Command, createProjectionCommand } from "@/session/commands/command";
import { openDialog } from "@/session/dialogs";
import { getDrawing } from "@/session/editor";
import type { Feature } from "@/session/registry";
import type { Session } from "@/session/session";
import { allowWhileHidden } from "@/session/visibilityGuard";
import { showError } from "@/shared/notification";
import { openPresenterWindow, PresenterLink } from "./presenterLink";

const ADD_TO_LESSON = {
  label: "Add to lesson",
  icon: ListPlus,
  isEnabled: (session: Session) => getDrawing(session).states.length > 0,
  run: (session: Session) => openDialog(session, "add-to-lesson"),
};

function createStepCommand(id: string, label: string, key: string, direction: 1 | -1): Command {
  return {
    id,
    label,
    group: "Teach",
    permission: "inspect",
    shortcuts: [key],
    isEnabled: hasOpenLesson,
    run: (session) =>
      importLessonEditor()
        .then(({ openAdjacentStep }) => openAdjacentStep(session, direction))
        .catch(showError),
  };
}

const feature: Feature = {
  commands: [
    { ...ADD_TO_LESSON, id: "add-to-lesson", group: "Teach", permission: "inspect" },
    createStepCommand("lesson-previous", "Back in the lesson", "PageUp", -1),
    createStepCommand("lesson-next", "Forward in the lesson", "PageDown", 1),
    createProjectionCommand({
      ...ADD_TO_LESSON,
      id: "projection-add-to-lesson",
      after: "projection-room",
    }),
    createProjectionCommand({
      id: "projection-presenter-window",
      label: "Presenter’s window",
      after: "projection-add-to-lesson",
      icon: NotebookText,
      shortcuts: ["W"],
      isEnabled: hasOpenLesson,
      run: openPresenterWindow,
    }),
  ],
  dialogs: {
    "add-to-lesson": allowWhileHidden(lazy(() => import("./AddToLessonDialog"))),
    // Each of its slides has a session of its own, which hides what that slide hides.
    handout: allowWhileHidden(lazy(() => import("./Handout"))),
  },
  slots: {
    examplesDialog: allowWhileHidden(lazy(() => import("./ExampleLessons"))),
    projection: allowWhileHidden(PresenterLink),
  },
};

export default feature;
