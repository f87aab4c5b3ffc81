export interface IntegerRange {
  readonly min?: number;
  readonly max?: number;
}

/** The largest count that a link parameter can hold. */
const MAX_LINK_COUNT = 999_999;

/** Returns an error message unless `text` is a whole number from `min` to `max`. */
export function validateInteger(
  text: string,
  { min = 0, max = MAX_LINK_COUNT }: IntegerRange,
): string | undefined {
  if (!/^\d+$/.test(text) || Number(text) < min) return `Type a whole number, ${min} or more.`;
  return Number(text) > max ? `The limit is ${max.toLocaleString("en")}.` : undefined;
}
