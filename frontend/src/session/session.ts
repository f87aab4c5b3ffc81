import { createContext, use } from "react";
import type { Registry } from "./registry";

/**
 * One open document with its history, view, permissions and results. The state itself is in
 * slices (see `defineSlice`), of which every session has its own instance.
 */
export interface Session {
  readonly registry: Registry;
  /** The session that this one was forked from. */
  readonly parent?: Session;
  /** Aborted when the session is closed. */
  readonly signal: AbortSignal;
  /** Called after a change to any slice. */
  readonly listeners: Set<() => void>;
}

export function getRootSession(session: Session): Session {
  return session.parent ? getRootSession(session.parent) : session;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession() was called outside a SessionContext.");
  return session;
}
