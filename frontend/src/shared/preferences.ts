import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { NumberStyle } from "./numbers";

export type Theme = "system" | "light" | "dark";

/**
 * The user's settings for this browser, independent of the drawing. The field names are stored.
 */
interface Preferences {
  readonly theme: Theme;
  /** The projection's theme; null to use `theme`. */
  readonly projectorTheme: Theme | null;
  /** The scale factor of the projection's font size. */
  readonly typeSize: number;
  readonly numbers: NumberStyle;
  readonly hintDismissed: boolean;
}

export const usePreferences = create<Preferences>()(
  persist(
    (): Preferences => ({
      theme: "system",
      projectorTheme: null,
      typeSize: 1,
      numbers: { fractions: "short", places: 2 },
      hintDismissed: false,
    }),
    { name: "mdpboard.preferences", version: 1 },
  ),
);

export function setNumberStyle(change: Partial<NumberStyle>): void {
  usePreferences.setState(({ numbers }) => ({ numbers: { ...numbers, ...change } }));
}
