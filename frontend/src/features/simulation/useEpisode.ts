import { api, readResponseBody } from "@/api/client";
import type { SolvedProps } from "@/session/registry";
import { useResult } from "@/session/results/useResult";
import { useSamplingSettings } from "@/views/sampling/sampling";
import { simulationViewState } from "./viewState";

export function useEpisode({ solved, valueSource }: SolvedProps) {
  const number = simulationViewState.useState((view) => view.episodeNumber);
  const settings = { ...useSamplingSettings(solved), of: valueSource, number };
  return useResult({
    name: "episode",
    request: solved.request,
    settings,
    fetch: async (body, signal) => {
      const episode = await readResponseBody(api.POST("/api/episode/", { body, signal }));
      // Omit the terminal state's step if its reward is 0, unless it is the only step.
      const steps = episode.steps.filter(({ to, reward }, t) => to !== null || reward || t === 0);
      return { ...episode, steps, solved, valueSource, number };
    },
  });
}

export type Episode = NonNullable<ReturnType<typeof useEpisode>["data"]>;
export type EpisodeStep = Episode["steps"][number];
