import type { Diagnostic } from "@/api/types";
import { defineSlice } from "@/session/slice";
import type { SpecChange } from "./painting";

/** The last change, if the server rejected it. It can be requested again after a problem's fix. */
export const rejectedChangeSlice = defineSlice<{
  readonly rejection: {
    readonly change: SpecChange;
    readonly problems: readonly Diagnostic[];
  } | null;
}>(() => ({ rejection: null }));
