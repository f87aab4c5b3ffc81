/** Fetches the gain and bias of the selected policy, and builds their columns. */

import { api, readResponseBody } from "@/api/client";
import type { AverageReward } from "@/api/types";
import type { Solved } from "@/session/results/solver";
import { useResult } from "@/session/results/useResult";
import type { ValueSource } from "@/session/view/view";
import { type Column, POLICY_LABELS, toActionLists } from "@/views/analyses/columns";

export function useAverageReward(solved: Solved, valueSource: ValueSource) {
  return useResult({
    name: "average",
    request: solved.request,
    settings: { of: valueSource },
    debounceMs: 60,
    fetch: async (body, signal) => {
      const average = await readResponseBody(api.POST("/api/average/", { body, signal }));
      return { solved, valueSource, average, columns: buildColumns(average, valueSource) };
    },
  });
}

function buildColumns(average: AverageReward, valueSource: ValueSource): Column[] {
  const actions = getHighlightedActions(average);
  return [
    {
      id: "gain",
      heading: "Gain g",
      caption: `Gain: the long-run average per step, ${POLICY_LABELS[valueSource]}`,
      numbers: average.gain,
      actions,
    },
    {
      id: "bias",
      heading: "Bias h",
      caption: `Bias: the total beyond the gain, ${POLICY_LABELS[valueSource]}`,
      numbers: average.bias,
      actions,
    },
  ];
}

/**
 * Returns all tied best actions, or only `choice` if some policy of tied actions has worse bias.
 */
function getHighlightedActions({ actions, choice, notes }: AverageReward): Column["actions"] {
  const hasSuboptimalTie = notes.some(({ code }) => code === "tie-loses-bias");
  return choice && hasSuboptimalTie ? toActionLists(choice) : actions;
}
