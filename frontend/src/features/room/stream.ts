/** A room's event stream. Every event holds the whole state, so reconnecting is enough to resync. */

import { getRetryDelay } from "@/api/client";
import type { Session } from "@/session/session";
import { defineSlice } from "@/session/slice";
import { fetchRoom, isRoomNotFound, type RoomState } from "./api";

interface StreamState {
  readonly state: RoomState | null;
  readonly status: "connecting" | "live" | "lost" | "ended";
}

/** The server sends an event at least every 15 s, and a dead connection raises no error. */
const HEARTBEAT_TIMEOUT_MS = 35_000;

const INITIAL_STATE: StreamState = { state: null, status: "connecting" };

export const streamSlice = defineSlice(() => INITIAL_STATE, { isShared: true });

/** Returns the function that disconnects. With `isPresenter`, the client is not counted as present. */
export function connectToRoom(
  session: Session,
  id: string,
  { isPresenter = false } = {},
): () => void {
  const controller = new AbortController();
  let source: EventSource | undefined;
  let timer: number | undefined;
  let failureCount = 0;

  function closeSource() {
    source?.close();
    clearTimeout(timer);
  }

  function disconnect() {
    closeSource();
    controller.abort();
  }

  function handleRoomEnded() {
    if (controller.signal.aborted) return;
    disconnect();
    streamSlice.set(session, { status: "ended" });
  }

  function openSource() {
    closeSource();
    // Six open streams would block all of the browser's other requests to this server.
    if (document.hidden) return;
    source = new EventSource(`/api/rooms/${id}/events/${isPresenter ? "?presenter=true" : ""}`);
    source.onmessage = handleMessage;
    source.onerror = handleConnectionLost;
    timer = window.setTimeout(handleConnectionLost, HEARTBEAT_TIMEOUT_MS);
  }

  function handleMessage({ data }: MessageEvent<string>) {
    const state: RoomState = JSON.parse(data);
    if (state.ended) return handleRoomEnded();
    failureCount = 0;
    clearTimeout(timer);
    timer = window.setTimeout(handleConnectionLost, HEARTBEAT_TIMEOUT_MS);
    streamSlice.set(session, { state, status: "live" });
  }

  function handleConnectionLost() {
    closeSource();
    streamSlice.set(session, { status: "lost" });
    // Jitter keeps a whole class from reconnecting at the same time.
    timer = window.setTimeout(
      openSource,
      getRetryDelay(failureCount++) * (0.5 + Math.random() / 2),
    );
    // An EventSource does not distinguish a deleted room from an unreachable server.
    fetchRoom(id).catch((error: unknown) => isRoomNotFound(error) && handleRoomEnded());
  }

  streamSlice.set(session, INITIAL_STATE);
  document.addEventListener("visibilitychange", openSource, { signal: controller.signal });
  addEventListener("online", openSource, { signal: controller.signal });
  openSource();
  return disconnect;
}
