/** Builders for the candidate lists that placement selects from. */

/** A non-empty list whose first option is the preferred one. */
export type Options<Option> = readonly [Option, ...Option[]];

/** An option with an intrinsic cost relative to the preferred option, independent of obstacles. */
export interface PenalizedOption {
  readonly penalty: number;
}

/** Creates an option for 0 and for plus and minus each of `magnitudes`. */
export function createSymmetricOptions<Option>(
  magnitudes: readonly number[],
  createOption: (magnitude: number) => Option,
): Options<Option> {
  return [
    createOption(0),
    ...magnitudes.flatMap((magnitude) => [createOption(magnitude), createOption(-magnitude)]),
  ];
}

/**
 * Returns the Cartesian product of two lists, with penalties summed, in ascending order of penalty.
 */
export function combineOptions<A extends PenalizedOption, B extends PenalizedOption>(
  firstOptions: Options<A>,
  secondOptions: Options<B>,
): Options<A & B> {
  const mergeOptions = (a: A, b: B) => ({ ...a, ...b, penalty: a.penalty + b.penalty });
  const rest = firstOptions.flatMap((a) => secondOptions.map((b) => mergeOptions(a, b))).slice(1);
  return [
    mergeOptions(firstOptions[0], secondOptions[0]),
    ...rest.sort((a, b) => a.penalty - b.penalty),
  ];
}
