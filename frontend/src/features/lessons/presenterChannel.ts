/** The messages between a lesson's tab and its presenter's window. They never leave the browser. */

import type { Poll } from "@/api/types";
import type { Lesson, LessonPosition } from "@/document/lesson";
import { openAdjacentStep } from "@/drafts/lessons/editor";
import { movePlayer, playerSlice } from "@/drafts/lessons/player";
import { openLessonSlice } from "@/drafts/openLesson";
import { getActiveSession, subscribeToActiveSession } from "@/session/lifecycle";
import { audienceSlice, type DefinedPoll, preparedPollSlice } from "@/session/preparedPoll";
import type { Session } from "@/session/session";
import { defineSlice } from "@/session/slice";
import { showError } from "@/shared/notification";

export interface PresenterStatus {
  readonly lesson: Lesson | null;
  readonly position: LessonPosition;
  /** The slide's question, with its answer. */
  readonly poll: DefinedPoll | null;
  readonly phase: Poll["phase"];
  readonly hasRoom: boolean;
  /** The class's answers so far. */
  readonly livePoll: Poll | null;
}

/** Only the fields that may have changed are sent, since a lesson can be large. */
export type StatusMessage = Partial<PresenterStatus>;

export type CommandMessage = "connect" | "next" | "previous";

const channelSlice = defineSlice(() => ({ isPublishing: false }));

/** Publishes the lesson's status on the channel `name`, and runs its commands. Idempotent. */
export function startPublishing(root: Session, name: string): void {
  if (channelSlice.get(root).isPublishing) return;
  channelSlice.set(root, { isPublishing: true });
  const channel = new BroadcastChannel(name);
  let sentLesson: Lesson | null | undefined;
  let unsubscribeFromPoll: (() => void) | undefined;

  function publishStatus(): void {
    const { lesson, ...status } = getStatus(root);
    channel.postMessage(
      (lesson === sentLesson ? status : { ...status, lesson }) satisfies StatusMessage,
    );
    sentLesson = lesson;
  }

  function subscribeToPoll(): void {
    unsubscribeFromPoll?.();
    unsubscribeFromPoll = preparedPollSlice.subscribe(getActiveSession(root), publishStatus);
    publishStatus();
  }

  channel.onmessage = ({ data: command }: MessageEvent<CommandMessage>) => {
    if (command !== "connect") return moveLesson(root, command === "next" ? 1 : -1);
    sentLesson = undefined;
    publishStatus();
  };
  for (const slice of [openLessonSlice, playerSlice, audienceSlice])
    slice.subscribe(root, publishStatus);
  subscribeToActiveSession(root, subscribeToPoll);
  addEventListener("pagehide", () => channel.postMessage({ lesson: null } satisfies StatusMessage));
  subscribeToPoll();
}

function getStatus(root: Session): PresenterStatus {
  const { lesson, position } = openLessonSlice.get(root);
  const player = playerSlice.get(root);
  const { poll, phase } = preparedPollSlice.get(player.current?.session ?? root);
  return {
    lesson,
    position: player.current ? player.position : position,
    poll,
    phase,
    ...audienceSlice.get(root),
  };
}

function moveLesson(root: Session, direction: 1 | -1): void {
  if (playerSlice.get(root).current) movePlayer(root, direction);
  else openAdjacentStep(root, direction).catch(showError);
}
