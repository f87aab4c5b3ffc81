/** Heat map shading. All patches of one shade share an SVG path, so thousands render quickly. */

export interface Patch {
  readonly row: number;
  readonly column: number;
  readonly value: number;
}

const LEVEL_COUNT = 16;
/** Keeps the smallest non-zero value distinguishable from 0. */
const MIN_STRENGTH_PERCENT = 18;

/**
 * Teal for positive values and orange for negative, as on the drawing. Sorted so that the strongest
 * are painted last.
 */
export function buildShadePaths(patches: readonly Patch[], width: number, height: number) {
  const magnitudes = patches.map(({ value }) => Math.abs(value)).filter(Number.isFinite);
  const maxMagnitude = magnitudes.reduce((a, b) => Math.max(a, b), 0);
  const paths = new Map<number, string>();
  for (const { row, column, value } of patches) {
    if (!value) continue;
    const level =
      Math.sign(value) * Math.ceil(LEVEL_COUNT * Math.min(Math.abs(value) / maxMagnitude, 1));
    paths.set(level, `${paths.get(level) ?? ""}M${column} ${row}h${width}v${height}h${-width}z`);
  }
  return [...paths]
    .sort(([a], [b]) => Math.abs(a) - Math.abs(b))
    .map(([level, path]) => {
      const hue = level < 0 ? "--value-low" : "--value-high";
      const strength =
        MIN_STRENGTH_PERCENT + ((100 - MIN_STRENGTH_PERCENT) * Math.abs(level)) / LEVEL_COUNT;
      return { path, fill: `color-mix(in srgb, var(${hue}) ${strength}%, var(--surface))` };
    });
}
