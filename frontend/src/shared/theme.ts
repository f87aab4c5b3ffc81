import { create } from "zustand";
import { type Theme, usePreferences } from "./preferences";

/** The document's color scheme, for code that cannot read it from CSS. */
export const useColorScheme = create<"light" | "dark">(() => "light");

const DARK_MODE_QUERY = "(prefers-color-scheme: dark)";

/** The theme that takes precedence over the user's preference, as during a projection. */
let themeOverride: Theme | null = null;

/** Applies the theme now, and whenever the preference or the system's setting changes. */
export function startThemeSync(): void {
  matchMedia(DARK_MODE_QUERY).addEventListener("change", applyTheme);
  usePreferences.subscribe(applyTheme);
  applyTheme();
}

export function setThemeOverride(theme: Theme | null): void {
  themeOverride = theme;
  applyTheme();
}

function applyTheme(): void {
  const theme = themeOverride ?? usePreferences.getState().theme;
  const isDark = theme === "system" ? matchMedia(DARK_MODE_QUERY).matches : theme === "dark";
  const scheme = isDark ? "dark" : "light";
  document.documentElement.dataset.theme = scheme;
  useColorScheme.setState(scheme, true);
}
