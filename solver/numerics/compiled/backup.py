"""The Bellman backup of a range of states, in place: v(s) becomes max_a q(s,a) − gain.

A terminal state is treated as a self-loop with reward (1 − γ) R(s). Its value is unchanged, and
every row then sums to 1, so adding a constant to the values does not change the greedy policy.
"""

from typing import NamedTuple

import numpy as np

from solver.model.sparse_matrix import Floats
from solver.numerics.compiled.caching import compiled, inlined, jitable, kernel
from solver.numerics.compiled.packed_mdp import (
    PackedMDP,
    UnsignedIndices,
    has_long_rows,
    multiply_long_row,
    multiply_row,
)

# Relative slack in the bounds on rows, far above the rounding error.
RELATIVE_MARGIN = 1e-9


class Summary(NamedTuple):
    """The ranges of a backup's changes and of its values, and how many states switched action."""

    min_change: float
    max_change: float
    min_value: float
    max_value: float
    switch_count: int
    # `min` and `max` drop a NaN, and this sum of the changes keeps it.
    checksum: float


class RowBounds(NamedTuple):
    """An upper bound on each row's Σ p · v under `values`, with which long rows are skipped."""

    values: Floats
    upper_bounds: Floats


@jitable
def merge_summaries(first: Summary, second: Summary) -> Summary:
    return Summary(
        min(first.min_change, second.min_change),
        max(first.max_change, second.max_change),
        min(first.min_value, second.min_value),
        max(first.max_value, second.max_value),
        first.switch_count + second.switch_count,
        first.checksum + second.checksum,
    )


@compiled
def allocate_row_bounds(mdp: PackedMDP) -> RowBounds:
    """Return the bounds for values of 0. They are empty unless the rows are long."""
    is_needed = has_long_rows(mdp)
    return RowBounds(
        np.zeros(is_needed * (len(mdp.first_row) - 1)), np.zeros(is_needed * len(mdp.rewards))
    )


@inlined
def find_best_row(
    mdp: PackedMDP, values: Floats, state: int, tie_tolerance: float
) -> tuple[float, np.uint32]:
    """Return max_a q(`state`, a), and a row that attains it to within `tie_tolerance`.

    A row replaces an earlier one only if it exceeds every earlier q by over `tie_tolerance`.
    """
    first_row, starts, columns, entries, rewards, discount, _, _ = mdp
    best_q, best_row = -np.inf, first_row[state]
    for row in range(first_row[state], first_row[state + np.uint64(1)]):
        start, end = starts[row], starts[row + np.uint64(1)]
        if start == end:
            expected_value = values[state] - rewards[row]
        else:
            expected_value = multiply_row(columns, entries, start, end, values)
        q = rewards[row] + discount * expected_value
        best_row = np.uint32(row) if q > best_q + tie_tolerance else best_row
        best_q = max(best_q, q)
    return best_q, best_row


@kernel
def back_up_range(
    mdp: PackedMDP,
    values: Floats,
    policy: UnsignedIndices,
    bounds: RowBounds,
    first: int,
    last: int,
) -> Summary:
    """Back up states `first` up to `last`, and make their `policy` greedy."""
    if has_long_rows(mdp):
        return _back_up_long_rows(mdp, values, policy, bounds, first, last)
    return _back_up_short_rows(mdp, values, policy, first, last)


@kernel
def _back_up_short_rows(
    mdp: PackedMDP, values: Floats, policy: UnsignedIndices, first: int, last: int
) -> Summary:
    """Back up by Gauss-Seidel."""
    gain, summary = values[-1], Summary(0.0, 0.0, np.inf, -np.inf, 0, 0.0)
    for state in range(np.uint64(first), np.uint64(last)):
        value = values[state]
        best_q, best_row = find_best_row(mdp, values, state, 0.0)
        change, has_switched = best_q - gain - value, int(best_row != policy[state])
        summary = merge_summaries(
            summary, Summary(change, change, value, value, has_switched, change)
        )
        values[state], policy[state] = best_q - gain, best_row
    return summary


@kernel
def update_row_bounds(bounds: RowBounds, values: Floats) -> None:
    """Make `bounds` hold for `values`. A bound grows by at most the largest increase in a value."""
    previous_values, upper_bounds = bounds
    max_increase, max_magnitude = -np.inf, 0.0
    for state in range(len(previous_values)):
        max_increase = max(max_increase, values[state] - previous_values[state])
        max_magnitude = max(max_magnitude, abs(values[state]) + abs(previous_values[state]))
        previous_values[state] = values[state]
    for row in range(len(upper_bounds)):
        upper_bounds[row] += max_increase + RELATIVE_MARGIN * max_magnitude


@kernel
def _back_up_long_rows(
    mdp: PackedMDP,
    values: Floats,
    policy: UnsignedIndices,
    bounds: RowBounds,
    first: int,
    last: int,
) -> Summary:
    """Back up from `bounds.values`, skipping rows whose bound is below the best q so far."""
    first_row, starts, columns, entries, rewards, discount, _, ordered = mdp
    old_values, upper_bounds = bounds
    gain, summary = values[-1], Summary(0.0, 0.0, np.inf, -np.inf, 0, 0.0)
    for state in range(first, last):
        best_q, best_row, value = -np.inf, np.int64(policy[state]), old_values[state]
        row = best_row  # The current action's q is the most likely to prune the others.
        for _ in range(first_row[state], first_row[state + 1]):
            start, end = starts[row], starts[row + 1]
            # The initial bound does not hold for a terminal row.
            if start == end or rewards[row] + discount * upper_bounds[row] >= best_q:
                upper_bounds[row] = (
                    multiply_long_row(columns, entries, start, end, ordered, old_values)
                    if start < end
                    else value - rewards[row]
                )
                if rewards[row] + discount * upper_bounds[row] > best_q:
                    best_q, best_row = rewards[row] + discount * upper_bounds[row], row
            row = row + 1 if row + 1 < first_row[state + 1] else np.int64(first_row[state])
        change, has_switched = best_q - gain - value, int(best_row != policy[state])
        summary = merge_summaries(
            summary, Summary(change, change, value, value, has_switched, change)
        )
        values[state], policy[state] = best_q - gain, best_row
    return summary
