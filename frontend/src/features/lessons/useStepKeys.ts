import { useEffectEvent, useLayoutEffect } from "react";

const DIRECTIONS: Readonly<Record<string, 1 | -1>> = {
  PageDown: 1,
  ArrowRight: 1,
  PageUp: -1,
  ArrowLeft: -1,
};

/** Calls `onMove` for a clicker's keys, on a page that has no other shortcuts. */
export function useStepKeys(onMove: (direction: 1 | -1) => void): void {
  const handleKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    const direction = DIRECTIONS[key];
    // Fields keep their arrow keys, and dialogs and menus all their keys.
    const handlerSelector = `[role="dialog"], [role="menu"]${key.startsWith("Arrow") ? ", input, select" : ""}`;
    const isHandledByTarget = target instanceof Element && target.closest(handlerSelector) !== null;
    if (!direction || isHandledByTarget || altKey || ctrlKey || metaKey) return;
    event.preventDefault();
    onMove(direction);
  });
  useLayoutEffect(() => {
    const controller = new AbortController();
    addEventListener("keydown", (event) => handleKeyDown(event), controller);
    return () => controller.abort();
  }, []);
}
