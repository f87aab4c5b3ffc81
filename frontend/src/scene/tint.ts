/** The color scale of values, which the graph and the grid share. */

import { clamp } from "@/shared/clamp";
import type { DisplayValue, ElementAnnotations } from "./annotations";

/** Returns a function that maps a value to [−1, 1]. Missing and stale values map to 0. */
export function createTintScale({
  values,
  stale,
}: ElementAnnotations): (value: DisplayValue | undefined) => number {
  const magnitudes = [...values.values()].map(({ value }) => Math.abs(value));
  const maxMagnitude = magnitudes.filter(Number.isFinite).reduce((a, b) => Math.max(a, b), 0);
  return (value) => (value && !stale ? clamp(value.value / maxMagnitude || 0, -1, 1) : 0);
}

/** Returns teal for positive `tint` and orange for negative, light enough to keep text legible. */
export function getTintColor(tint: number, dimmed = false): string {
  const strength = getTintStrength(tint);
  const percent = Math.round(dimmed ? strength / 2 : strength);
  const hue = tint < 0 ? "--value-low" : "--value-high";
  return `color-mix(in srgb, var(${hue}) ${percent}%, var(--surface))`;
}

/** Returns the percentage of the hue in the color mix. */
export function getTintStrength(tint: number): number {
  return tint === 0 ? 0 : 8 + 32 * Math.abs(tint);
}
