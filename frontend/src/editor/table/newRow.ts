import { defineSlice } from "@/session/slice";
import type { RowNames } from "./rows";

/** A request to fill in part of the blank row and move the cursor there. The sheet consumes it. */
export const newRowSlice = defineSlice<{ readonly request: RowNames | null }>(() => ({
  request: null,
}));
