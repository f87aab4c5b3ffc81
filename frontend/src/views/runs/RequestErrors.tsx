import { ApiError } from "@/api/client";
import type { Solved } from "@/session/results/solver";
import { Problems } from "../Diagnostics";

/** Lists the problems of a request that the server rejected, or else says why it failed. */
export function RequestErrors({ solved, error }: { solved: Solved; error: Error | null }) {
  if (!(error instanceof ApiError)) return error && <p className="callout">{error.message}</p>;
  return <Problems result={{ ...solved, problems: error.problems }} />;
}
