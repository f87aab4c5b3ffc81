"""The thresholds of one parameter over its range."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from time import thread_time

from flint import fmpq

from solver.core.parametric.family_factory import build_family
from solver.core.parametric.sampling import (
    Sample,
    Sampler,
    collect_samples,
    divide_range,
    order_coarse_to_fine,
)
from solver.core.parametric.thresholds import SEARCH_TIME_RATIO, Threshold, ThresholdSearch
from solver.diagnostics import ModelError, format_count, format_list, make_diagnostic
from solver.model.model import Model
from solver.type_errors import report_type_errors

SAMPLE_INTERVALS = 128
# Each interval in which the optimal actions change is halved this many times.
BISECTION_STEPS = 20
# A row such as (p, 0.5) is valid only within the tolerance on sums.
MIN_VALID_RATIO = 1e-6


@dataclass(frozen=True, eq=False)
class ThresholdAnalysis:
    """Where the optimal actions change as `parameter` goes from `min` to `max`.

    Attributes:
        thresholds: The thresholds in ascending order, strictly between `min` and `max`.
        complete: True if the whole range was searched exactly, so that no threshold is missing.
        complete_to: The end of the exact search. The rest of the range was sampled.
        invalid: The intervals in which the model is invalid.
        summary: All this in words.
    """

    parameter: str
    min: float
    max: float
    thresholds: list[Threshold]
    complete: bool
    complete_to: float
    invalid: list[tuple[float, float]]
    summary: str


@report_type_errors
def find_thresholds(model: Model, parameter: str, seconds: float = math.inf) -> ThresholdAnalysis:
    """Find the values of `parameter` at which the set of optimal actions changes.

    Other parameters keep their values, and derived ones follow. If the model is small and its
    numbers are piecewise rational in `parameter`, the thresholds are isolated as roots of each
    optimal policy's advantages q(s,a) − v(s), so none is missed, also at γ = 1. Otherwise the range
    is sampled. A tie at one point, with the same optimal actions on both sides, is no threshold.

    The range is sampled if an expression is irrational or has `parameter` in an exponent, if the
    model has over 256 states, or if its polynomials are too large: from 64 to 128 states when every
    state's probabilities use `parameter`. If `seconds` runs out, the result is exact up to
    `complete_to`. Sampling can miss a threshold.

    Args:
        model: The model.
        parameter: The name of a parameter that has a `min` and a `max`.
        seconds: The approximate limit on processor time.

    Returns:
        The `thresholds`, and whether they are `complete`.

    Raises:
        ModelError: `parameter` is unknown or has no range, or the model is invalid throughout it.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("dice-game")["model"])
    >>> [threshold] = find_thresholds(model, "p").thresholds
    >>> threshold.exact, threshold.changes
    (Fraction(3, 5), {'in': {'before': ['quit'], 'after': ['stay']}})
    """
    start_time = thread_time()
    family = build_family(model, [parameter])
    low, high = family.get_range(parameter)
    search = ThresholdSearch(family, float(low))
    search.search_exactly(low, high, start_time + SEARCH_TIME_RATIO * seconds)
    sample_count = 0
    if search.abort_cause:
        sampler = Sampler(family)
        samples = _sample_adaptively(sampler, low, high, start_time + seconds)
        search.search_samples(
            ((float(x), samples[x]) for x in sorted(samples)), sampler.invalid_cause
        )
        sample_count = len(samples)
    valid_length = float(high - low) - sum(end - start for start, end in search.invalid_intervals)
    is_invalid = search.invalid_intervals and valid_length < MIN_VALID_RATIO * float(high - low)
    if is_invalid and not search.thresholds:
        raise make_invalid_range_error(parameter, search.invalid_cause)
    return ThresholdAnalysis(
        parameter,
        float(low),
        float(high),
        search.thresholds,
        not search.abort_cause,
        search.complete_to,
        search.invalid_intervals,
        " ".join(_generate_summary(search, parameter, (float(low), float(high)), sample_count)),
    )


def make_invalid_range_error(parameter: str, cause: str) -> ModelError:
    message = f"{parameter} cannot be varied over its range: {cause}."
    return ModelError([make_diagnostic("invalid-range", message, path=["parameters", parameter])])


def _sample_adaptively(
    sampler: Sampler, low: fmpq, high: fmpq, deadline: float
) -> dict[fmpq, Sample | None]:
    """Sample evenly, from coarse to fine, and then bisect where neighbours differ."""
    # A degenerate model at an end, such as p = 0, must not make that end a threshold.
    margin = (high - low) / (SAMPLE_INTERVALS << BISECTION_STEPS)
    points = divide_range(low + margin, high - margin, SAMPLE_INTERVALS)
    samples = collect_samples(sampler, order_coarse_to_fine(points), deadline)
    for _ in range(BISECTION_STEPS):
        if thread_time() >= deadline:
            break
        midpoints = [
            (left + right) / 2
            for left, right in pairwise(sorted(samples))
            if _are_samples_different(samples[left], samples[right])
        ]
        samples |= collect_samples(sampler, midpoints, deadline)
    return samples


def _are_samples_different(first: Sample | None, second: Sample | None) -> bool:
    if first is None or second is None:
        return first is not second
    return bool((first.best_rows != second.best_rows).any())


def _generate_summary(
    search: ThresholdSearch, name: str, bounds: tuple[float, float], sample_count: int
) -> Iterator[str]:
    count, range_text = len(search.thresholds), "between {:g} and {:g}".format(*bounds)
    if search.abort_cause:
        start_text = f" beyond {search.complete_to:g}" if search.complete_to > bounds[0] else ""
        yield (
            f"{search.abort_cause}, so {name} was only sampled{start_text}, at "
            f"{format_count(sample_count, 'point')}. Thresholds found: {count or 'none'}. "
            "What happens between two samples can be missed."
        )
    elif count:
        count_text = format_count(count, "value")
        yield f"The best actions change at exactly {count_text} of {name} {range_text}."
    else:
        yield f"The best actions are the same for every {name} {range_text}."
    if search.invalid_intervals:
        intervals = [f"from {start:g} to {end:g}" for start, end in search.invalid_intervals]
        yield f"The model is invalid for {name} {format_list(intervals)}: {search.invalid_cause}."
