import { createStore, type StoreApi, useStore } from "zustand";
import { getRootSession, type Session, useSession } from "./session";

/** A part of a session's state. The slice holds no state: each session has its own store for it. */
export interface Slice<State> {
  readonly get: (session: Session) => State;
  /** Merges `change` into the state. */
  readonly set: (
    session: Session,
    change: Partial<State> | ((state: State) => Partial<State>),
  ) => void;
  /** Returns the function that unsubscribes. */
  readonly subscribe: (
    session: Session,
    listener: (state: State, previous: State) => void,
  ) => () => void;
  /** Reads the state of the session in the React context. */
  readonly useState: <Selected = State>(selector?: (state: State) => Selected) => Selected;
}

/** With `isShared`, a child session uses the store of its root session. */
export function defineSlice<State extends object>(
  createInitialState: () => State,
  { isShared = false } = {},
): Slice<State> {
  const stores = new WeakMap<Session, StoreApi<State>>();

  function getStore(session: Session): StoreApi<State> {
    const owner = isShared ? getRootSession(session) : session;
    let store = stores.get(owner);
    if (!store) {
      store = createStore(createInitialState);
      store.subscribe(() => {
        for (const listener of owner.listeners) listener();
      });
      stores.set(owner, store);
    }
    return store;
  }

  function useState<Selected = State>(selector?: (state: State) => Selected): Selected {
    return useStore(getStore(useSession()), selector as (state: State) => Selected);
  }

  return {
    get: (session) => getStore(session).getState(),
    set: (session, change) => getStore(session).setState(change),
    subscribe: (session, listener) => getStore(session).subscribe(listener),
    useState,
  };
}
