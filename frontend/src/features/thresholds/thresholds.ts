/** Discount thresholds: the values of γ at which the optimal actions change. */

import { useMemo } from "react";
import { api, readResponseBody } from "@/api/client";
import type { DiscountSweep } from "@/api/types";
import type { SolveRequest } from "@/session/results/request";
import { defineResultQuery } from "@/session/results/useResult";
import type { ThresholdSet } from "@/views/thresholds/thresholds";

const MAX_STATES = 1000;

/**
 * The query key omits γ and the policy, which do not affect thresholds, so editing them sends no
 * request.
 */
export function useDiscountSweepQuery(
  request: SolveRequest,
  settings: { charts: boolean },
  debounceMs = 0,
) {
  const { model, drawing } = request;
  const isTooLarge = drawing.states.length > MAX_STATES;
  const normalizedModel = useMemo(() => {
    const { policy: _policy, title: _title, description: _description, ...rest } = model;
    return { ...rest, discount: 0 };
  }, [model]);
  // Skip serialising a model that the server will reject for its size.
  const modelKey = useMemo(
    () => (isTooLarge ? String(drawing.states.length) : JSON.stringify(normalizedModel)),
    [isTooLarge, drawing, normalizedModel],
  );
  return defineResultQuery({
    name: "discounts",
    request,
    settings,
    modelKey,
    debounceMs,
    fetch: (body, signal) =>
      readResponseBody(
        api.POST("/api/discounts/", { body: { ...body, model: normalizedModel }, signal }),
      ),
  });
}

export function toThresholdSet({ switches, summary, complete_to }: DiscountSweep): ThresholdSet {
  const thresholds = switches.map(({ discount, ...rest }) => ({ ...rest, value: discount }));
  return { symbol: "γ", min: 0, max: 1, thresholds, summary, isComplete: complete_to >= 1 };
}
