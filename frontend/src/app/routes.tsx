/** Chooses the page for the URL, and starts its session. */

import { lazy, type ReactNode } from "react";
import { getOpenLesson } from "@/drafts/openLesson";
import { startPersistence } from "@/drafts/start";
import { zoomToFit } from "@/editor/canvas/viewport";
import { EXERCISE_DIAGRAM_ID } from "@/features/exercises/route";
import { PRESENTER_PATH } from "@/features/lessons/presenterLink";
import { EMBEDDED_DIAGRAM_ID, Embed, openEmbed } from "@/features/sharing/Embed";
import { createEmptySession, createSession, createUnsolvedSession } from "@/session/lifecycle";
import type { Session } from "@/session/session";
import { restoreView } from "@/session/view/reload";
import { LazyBoundary } from "@/shared/LazyBoundary";
import { REGISTRY } from "./features";
import { preloadOfflineCode } from "./preload";
import { Workspace } from "./Workspace";

const StudentPage = lazy(() => import("@/features/assignments/student/StudentPage"));
const TeacherPage = lazy(() => import("@/features/assignments/teacher/TeacherPage"));
const ExercisePage = lazy(() => import("@/features/exercises/ExercisePage"));
const PresenterWindow = lazy(() => import("@/features/lessons/PresenterWindow"));
const FollowerPage = lazy(() => import("@/features/room/FollowerPage"));

const LOADING_MESSAGE = <p className="page-loading">Loading…</p>;

export interface Route {
  readonly session: Session;
  readonly page: ReactNode;
}

export function openRoute(): Route {
  const roomId = /^\/r\/([^/]+)$/.exec(location.pathname)?.[1];
  if (roomId) return openFollowerRoute(roomId);
  if (EMBEDDED_DIAGRAM_ID) return openEmbedRoute(EMBEDDED_DIAGRAM_ID);
  if (EXERCISE_DIAGRAM_ID) return openExerciseRoute(EXERCISE_DIAGRAM_ID);
  if (location.pathname === PRESENTER_PATH) return openPresenterRoute();
  const [, assignmentId, teacherSuffix] =
    /^\/a\/([^/]+)(\/teacher)?$/.exec(location.pathname) ?? [];
  if (assignmentId) return openAssignmentRoute(assignmentId, Boolean(teacherSuffix));
  return openEditorRoute();
}

function openEditorRoute(): Route {
  const session = createSession(REGISTRY, "loading");
  startPersistence(session).then(() => {
    preloadOfflineCode();
    // A lesson has opened at the step in its URL.
    if (!getOpenLesson(session)) restoreView(session);
    zoomToFit(session);
  });
  return { session, page: <Workspace /> };
}

function openEmbedRoute(id: string): Route {
  const session = createSession(REGISTRY, "embed");
  openEmbed(session, id);
  return { session, page: <Embed /> };
}

function openFollowerRoute(id: string): Route {
  const page = (
    <LazyBoundary contentName="The room" fallback={LOADING_MESSAGE}>
      <FollowerPage id={id} />
    </LazyBoundary>
  );
  return { session: createSession(REGISTRY, "explore"), page };
}

function openAssignmentRoute(id: string, isTeacher: boolean): Route {
  const page = (
    <LazyBoundary contentName="The assignment" fallback={LOADING_MESSAGE}>
      {isTeacher ? <TeacherPage id={id} /> : <StudentPage id={id} />}
    </LazyBoundary>
  );
  return { session: createUnsolvedSession(REGISTRY, "edit"), page };
}

function openPresenterRoute(): Route {
  const page = (
    <LazyBoundary contentName="The presenter’s window" fallback={LOADING_MESSAGE}>
      <PresenterWindow />
    </LazyBoundary>
  );
  return { session: createEmptySession(REGISTRY, "read"), page };
}

function openExerciseRoute(id: string): Route {
  const page = (
    <LazyBoundary contentName="The exercise" fallback={LOADING_MESSAGE}>
      <ExercisePage id={id} />
    </LazyBoundary>
  );
  // The worksheet loads no drawing into its session, and so never solves one.
  return { session: createSession(REGISTRY, "edit"), page };
}
