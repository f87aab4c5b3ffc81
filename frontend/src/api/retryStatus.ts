import { useSyncExternalStore } from "react";
import { queryClient, ServerUnavailableError } from "./client";

const cache = queryClient.getQueryCache();

function subscribeToCache(onChange: () => void): () => void {
  // Deferred, because the cache also changes during rendering.
  return cache.subscribe(() => queueMicrotask(onChange));
}

function getRetryMessage(): string | undefined {
  const failure = cache
    .findAll({ type: "active", fetchStatus: "fetching" })
    .filter(({ meta }) => !meta?.unawaited)
    .map(({ state }) => state.fetchFailureReason)
    .find((error) => error instanceof ServerUnavailableError);
  return failure && `${failure.message} Trying again…`;
}

/** Returns the error message of an active query that is being retried after HTTP 429 or 503. */
export function useRetryMessage(): string | undefined {
  return useSyncExternalStore(subscribeToCache, getRetryMessage);
}
