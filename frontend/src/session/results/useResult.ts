/**
 * The only way to request a result that is computed from the model, other than its solution.
 * A number on screen must belong to the model on screen, so each response is stored with the
 * identity of its model and settings, and is reported as stale once that is not the current one.
 */

import {
  hashKey,
  keepPreviousData,
  queryOptions,
  useQueries,
  useQuery,
} from "@tanstack/react-query";
import { use } from "react";
import { getRetryDelay } from "@/api/client";
import type { MdpDocument } from "@/document/file";
import { useDelayedFlag } from "@/shared/useDelayedFlag";
import { BoundaryContext, type ChangedInput, OnScreenContext, useReportStatus } from "./freshness";
import { useHasPendingEdit } from "./pendingEdit";
import type { SolveRequest } from "./request";
import { STALE_DELAY_MS, useSolver } from "./solver";
import { useIsSuspended } from "./suspension";

export interface ResultQuery<Data, Settings extends object = object> {
  /** Distinguishes this kind of result from the others in the cache. */
  readonly name: string;
  readonly request: SolveRequest;
  /** Every input other than the model, as JSON data. */
  readonly settings: Settings;
  /** Replaces `request.serial` as the model's identity, if some edits do not affect the result. */
  readonly modelKey?: string;
  /** The delay before the request is sent. A newer query cancels it. */
  readonly debounceMs?: number;
  /** `body` holds the model and `settings`. */
  fetch(body: Settings & { model: MdpDocument }, signal: AbortSignal): Promise<Data>;
}

export interface Result<Data> {
  /** Inside a `ResultBoundary`, the previous data remains until the next arrives. */
  readonly data: Data | undefined;
  /** Why there is no `data`: the server's error, or the failure of an attempt that is retried. */
  readonly error: Error | null;
  /** Whether `data` was computed from another model or other settings than those on screen. */
  readonly isOutdated: boolean;
  readonly isFetching: boolean;
}

interface Identity {
  readonly model: string | number;
  readonly settings: string;
}

const CACHE_TIME_MS = 5000;
/** A result with a `modelKey` outlives edits, so it is likelier to be needed again. */
const KEYED_CACHE_TIME_MS = 60_000;
/** An overloaded server should serve optional results last, so their backoff starts later. */
const OPTIONAL_BACKOFF_OFFSET = 3;

/** Infers the type of `fetch`'s body from `settings`. */
export function defineResultQuery<Data, Settings extends object>(
  query: ResultQuery<Data, Settings>,
): ResultQuery<Data> {
  return query;
}

/**
 * Fetches `query`. The enclosing `ResultBoundary` marks outdated data as stale, and the page's
 * status message gives the reason. Outside a boundary nothing could mark it, so it is withheld.
 * Nothing is requested while the tab is hidden or the enclosing `OnScreenBoundary` is scrolled away.
 */
export function useResult<Data, Settings extends object>(
  query: ResultQuery<Data, Settings>,
): Result<Data> {
  const hasBoundary = use(BoundaryContext) !== null;
  const hasPendingEdit = useHasPendingEdit();
  const isSuperseded = useSolver(
    ({ latestRequest }) => hasPendingEdit || isOlder(query.request, latestRequest),
  );
  const isOnScreen = use(OnScreenContext);
  const response = useQuery({
    ...buildQueryOptions(query),
    enabled: !useIsSuspended() && isOnScreen,
    placeholderData: keepPreviousData,
  });
  const changedInput = response.data
    ? findChangedInput(response.data.identity, getIdentity(query), isSuperseded)
    : null;
  const isWithheld = changedInput !== null && !hasBoundary;
  const data = isWithheld ? undefined : response.data?.data;
  const isOutdated = changedInput !== null && hasBoundary;
  // While a slider moves, each response is one edit behind, and the next gets a full delay.
  const isOverdue = useDelayedFlag(isOutdated, STALE_DELAY_MS, data);
  const failure = response.error ? null : response.failureReason;
  useReportStatus({
    changedInput: isOutdated ? changedInput : null,
    isStale: isOverdue || (isOutdated && failure !== null),
    failure: failure?.message ?? null,
    rejection: response.error?.message ?? null,
  });
  const error = response.error ?? (data === undefined ? failure : null);
  return { data, error, isOutdated, isFetching: response.isFetching };
}

/**
 * Returns the data of each query, or undefined while it is loading, stale or failing, which is not
 * reported. Use it to prefetch, and for details that a view is complete without. The array keeps
 * its identity until an element changes. With `isEnabled` false, only the cache is read.
 */
export function useOptionalResults<Data>(
  queries: readonly ResultQuery<Data>[],
  isEnabled = true,
): readonly (Data | undefined)[] {
  const hasPendingEdit = useHasPendingEdit();
  const isStale = useSolver(
    ({ stale, latestRequest }) =>
      stale && (hasPendingEdit || queries.some(({ request }) => isOlder(request, latestRequest))),
  );
  const isSuspended = useIsSuspended();
  return useQueries({
    queries: queries.map((query) => ({
      ...buildQueryOptions(query),
      enabled: isEnabled && !isSuspended,
      meta: { unawaited: true },
      retryDelay: (failureCount: number) => getRetryDelay(failureCount + OPTIONAL_BACKOFF_OFFSET),
    })),
    combine: isStale ? omitData : collectData<Data>,
  });
}

function collectData<Data>(responses: readonly { data?: { data: Data } }[]) {
  return responses.map((response) => response.data?.data);
}

function omitData(responses: readonly unknown[]) {
  return responses.map(() => undefined);
}

function isOlder(request: SolveRequest, latestRequest: SolveRequest | null): boolean {
  return request.serial < (latestRequest?.serial ?? 0);
}

function getIdentity({ request, modelKey, settings }: ResultQuery<unknown>): Identity {
  return { model: modelKey ?? request.serial, settings: hashKey([settings]) };
}

function findChangedInput(
  computed: Identity,
  requested: Identity,
  isSuperseded: boolean,
): ChangedInput | null {
  if (isSuperseded || computed.model !== requested.model) return "model";
  return computed.settings === requested.settings ? null : "settings";
}

function buildQueryOptions<Data>(query: ResultQuery<Data>) {
  const { name, request, settings, modelKey, debounceMs } = query;
  const identity = getIdentity(query);
  return queryOptions({
    queryKey: [name, identity],
    gcTime: modelKey === undefined ? CACHE_TIME_MS : KEYED_CACHE_TIME_MS,
    queryFn: async ({ signal }) => {
      if (debounceMs) await new Promise((resolve) => setTimeout(resolve, debounceMs));
      signal.throwIfAborted();
      return { identity, data: await query.fetch({ ...settings, model: request.model }, signal) };
    },
  });
}
