/** The room that this browser presents, as it is kept in browser storage. */

import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { PendingAnswer } from "@/session/pendingAnswer";
import type { BroadcastView } from "./broadcastView";
import { decodeRoom, encodeRoom, type StoredRoom } from "./codec";

export interface HostedRoom {
  readonly id: string;
  readonly key: string;
  readonly code: string;
  /** The view that was last sent, which a reload restores. */
  readonly view: BroadcastView;
  readonly isProjected?: boolean;
  readonly pendingAnswer?: PendingAnswer;
}

interface RoomRecord<Room> {
  readonly room: Room | null;
  /** The tab that wrote the record. */
  readonly tab?: number;
}

const LAST_ROOM_KEY = "mdpboard.last-room";
const TAB_ID = Math.random();

function createRoomStore(name: string, getStorage: () => Storage) {
  return create<RoomRecord<HostedRoom>>()(
    persist((): RoomRecord<HostedRoom> => ({ room: null }), {
      name,
      storage: createJSONStorage(getStorage),
      partialize: ({ room, tab }): RoomRecord<StoredRoom> => ({
        room: room && encodeRoom(room),
        tab,
      }),
      merge(stored) {
        const { room = null, tab } = (stored ?? {}) as Partial<RoomRecord<StoredRoom>>;
        return { room: room && decodeRoom(room), tab };
      },
    }),
  );
}

/** The room of this tab. It survives a reload. */
export const useHostedRoom = createRoomStore("mdpboard.room", () => sessionStorage);

/** The last room of any tab, which another tab can resume. */
const useLastRoom = createRoomStore(LAST_ROOM_KEY, () => localStorage);

export function getHostedRoom(): HostedRoom | null {
  return useHostedRoom.getState().room;
}

export function updateHostedRoom(change: Partial<HostedRoom>): void {
  useHostedRoom.setState(({ room }) => ({ room: room && { ...room, ...change } }));
}

export async function loadLastRoom(): Promise<HostedRoom | null> {
  // `persist` is missing if storage is switched off.
  await useLastRoom.persist?.rehydrate();
  return useLastRoom.getState().room;
}

export function saveLastRoom(room: HostedRoom | null): void {
  useLastRoom.setState({ room, tab: TAB_ID });
}

/** Calls `listener` when another tab saves the room `id`, which only its presenting tab does. */
export function subscribeToTakeover(id: string, listener: () => void): () => void {
  async function handleStorage({ key }: StorageEvent) {
    if (key !== LAST_ROOM_KEY) return;
    const room = await loadLastRoom();
    if (room?.id === id && useLastRoom.getState().tab !== TAB_ID) listener();
  }
  addEventListener("storage", handleStorage);
  return () => removeEventListener("storage", handleStorage);
}
