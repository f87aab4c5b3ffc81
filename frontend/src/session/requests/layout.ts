import { api, readResponseBody } from "@/api/client";
import { toDocument } from "@/document/file";
import type { Drawing, Point } from "@/document/types";

/** Fetches automatic positions, keyed by state name. */
export async function fetchAutomaticLayout(drawing: Drawing): Promise<Map<string, Point>> {
  const body = { model: toDocument(drawing) };
  const { states } = await readResponseBody(api.POST("/api/layout/", { body }));
  return new Map(Object.entries(states));
}
