/** Transient gesture state. It is not part of the drawing or of the undo history. */

import type { Id, Point } from "@/document/types";
import type { Box } from "@/scene/geometry/box";
import type { Session } from "@/session/session";
import { defineSlice } from "@/session/slice";
import type { Guide } from "./snap";

/** An arrow with one free end, while it is being created or reconnected. */
export interface PendingConnection {
  /**
   * "new": an arrow from state or action `id`. "head", "tail": that end of arrow or action `id`.
   */
  readonly role: "new" | "head" | "tail";
  readonly id: Id;
  /** The state or action at the fixed end. */
  readonly anchor: Id;
  readonly position: Point;
  /**
   * The element under the free end. If undefined, confirming a head creates a state at `position`.
   */
  readonly target?: Id;
}

interface InteractionState {
  readonly connection: PendingConnection | null;
  readonly marquee: Box | null;
  readonly guides: readonly Guide[];
  readonly dragging: boolean;
  readonly spacePressed: boolean;
  /** True if the user made the selection, rather than an edit. Only then is its toolbar shown. */
  readonly explicitlySelected: boolean;
}

const IDLE_STATE = { connection: null, marquee: null, guides: [], dragging: false } as const;

export const interactionSlice = defineSlice<InteractionState>(() => ({
  ...IDLE_STATE,
  spacePressed: false,
  explicitlySelected: false,
}));

export const useInteraction = interactionSlice.useState;

export function resetInteraction(session: Session): void {
  interactionSlice.set(session, IDLE_STATE);
}
