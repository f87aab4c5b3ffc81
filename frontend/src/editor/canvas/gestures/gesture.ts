import type { Id, Point } from "@/document/types";

/** A pointer's position and modifier keys at one event. */
export interface PointerSample {
  readonly canvasPosition: Point;
  readonly screenPosition: Point;
  readonly shiftKey: boolean;
  /** True while Alt, Ctrl or ⌘ is pressed. */
  readonly snapDisabled: boolean;
}

/** The element under a pointer, from the figure's `data-id` and `data-part` attributes. */
export interface HitTarget {
  readonly id: Id;
  readonly part: string;
}

/** A drag in progress. Without `onEnd`, its previews are committed as one undo step on release. */
export interface Gesture {
  readonly onMove: (to: PointerSample) => void;
  readonly onEnd?: () => void;
  /**
   * True if the gesture pans the viewport itself, which disables auto-pan at the window's edges.
   */
  readonly pansViewport?: boolean;
}
