import { useCallback, useSyncExternalStore } from "react";
import { useSession } from "../session";
import { type Command, isCommandAvailable, isCommandEnabled } from "./command";

/** `isChecked` is undefined for a command that is not a toggle. */
export function useCommandState(command: Command) {
  const session = useSession();
  const subscribe = useCallback(
    (listener: () => void) => {
      session.listeners.add(listener);
      const unsubscribers = command.externalStores?.map((store) => store.subscribe(listener)) ?? [];
      return () => {
        session.listeners.delete(listener);
        for (const unsubscribe of unsubscribers) unsubscribe();
      };
    },
    [session, command],
  );
  return {
    isAvailable: useSyncExternalStore(subscribe, () => isCommandAvailable(session, command)),
    isEnabled: useSyncExternalStore(subscribe, () => isCommandEnabled(session, command)),
    isChecked: useSyncExternalStore(subscribe, () => command.isChecked?.(session)),
  };
}
