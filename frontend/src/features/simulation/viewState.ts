import type { Session } from "@/session/session";
import { defineViewState } from "@/session/view/state";
import { createIntegerSetting } from "@/views/sampling/settings";

interface SimulationView {
  /** The 1-based index of the simulated episode among those of the seed. */
  readonly episodeNumber: number;
}

export const SIMULATION_SETTINGS = { episodeNumber: createIntegerSetting("Episode", 1, 100_000) };

export const simulationViewState = defineViewState<SimulationView>({
  episodeNumber: {
    parameter: "episode",
    defaultValue: 1,
    scope: "drawing",
    ...SIMULATION_SETTINGS.episodeNumber,
  },
});

export function incrementEpisodeNumber(session: Session): void {
  simulationViewState.set(session, ({ episodeNumber }) => ({ episodeNumber: episodeNumber + 1 }));
}
