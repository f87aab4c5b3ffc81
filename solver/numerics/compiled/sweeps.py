"""Gauss-Seidel sweeps of a policy's equations, v = rewards − gain + γPv.

A vector of values has one more element than there are states, which holds the gain.

A relative sweep needs no particular order. Its slowest error is a constant, which shrinks by only
about γ per sweep, so it feeds each residual back into the gain. That deflates the constant, as in
relative value iteration, and a fast-mixing chain then converges quickly however close γ is to 1.

A symmetric sweep has incomplete LU pivots, and is for states that `ordering` has sorted. It is
exact on a birth-death chain, and nearly so on most chains with a drift (Saad, Iterative Methods for
Sparse Linear Systems, section 10.3).
"""

from typing import NamedTuple

import numpy as np

from solver.model.sparse_matrix import Floats
from solver.numerics.compiled.caching import kernel
from solver.numerics.compiled.packed_mdp import multiply_long_row, multiply_row
from solver.numerics.compiled.system import System

# Entries of a row to search for a reverse transition. Missing one only slows convergence.
MAX_SEARCH_ENTRIES = 8


class Sweep(NamedTuple):
    """A sweep of the first `state_count` states. Later states' values are held fixed."""

    system: System
    state_count: int
    # The weight of each residual in the gain.
    feedback: float
    # Zeros for the backward half of a symmetric sweep, or else empty.
    workspace: Floats


@kernel
def apply_sweep(sweep: Sweep, values: Floats, changes: Floats, reward_scale: float) -> float:
    """Update `values` in place, with rewards times `reward_scale`. Return the largest change.

    `changes` receives each change. A relative sweep saves memory traffic if it is empty instead.
    """
    max_change = _sweep_forward(sweep, values, changes, reward_scale)
    return _sweep_backward(sweep, values, changes) if len(sweep.workspace) else max_change


@kernel
def _sweep_forward(sweep: Sweep, values: Floats, changes: Floats, reward_scale: float) -> float:
    system, state_count, feedback, _ = sweep
    _, starts, ends, columns, entries, rewards, inverse_pivots, discount, _, _, ordered = system
    gain, max_change = values[-1], 0.0
    for state in range(np.uint64(state_count)):
        start, end = starts[state], ends[state]
        if not system.has_long_rows:
            expected_value = multiply_row(columns, entries, start, end, values)
        elif start < end:
            expected_value = multiply_long_row(columns, entries, start, end, ordered, values)
        else:
            expected_value = values[state]
        residual = (reward_scale * rewards[state] - values[state]) + discount * expected_value
        change = inverse_pivots[state] * (residual - gain)
        values[state] += change
        if len(changes):
            changes[state] = change
        gain = (1 - feedback) * gain + feedback * residual
        max_change = max(max_change, abs(change))
    if len(changes):
        changes[-1] = gain - values[-1]
    values[-1] = gain
    return max_change


@kernel
def _sweep_backward(sweep: Sweep, values: Floats, changes: Floats) -> float:
    system, state_count, _, later_changes = sweep
    _, starts, ends, columns, entries, _, inverse_pivots, discount, _, _, _ = system
    max_change = 0.0
    for step in range(state_count):
        state = np.uint64(state_count - 1 - step)
        # Earlier states' elements are still 0, so this sums over the later ones.
        change = (discount * inverse_pivots[state]) * multiply_row(
            columns, entries, starts[state], ends[state], later_changes
        )
        values[state] += change
        later_changes[state] = changes[state] = total = changes[state] + change
        max_change = max(max_change, abs(total))
    for index in range(np.uint64(state_count)):
        later_changes[index] = 0.0
    return max_change


@kernel
def factorise_system(system: System, state_count: int) -> None:
    """Set each pivot to 1 minus the probability of moving to an earlier state and returning."""
    _, starts, ends, columns, entries, _, inverse_pivots, _, _, _, _ = system
    for state in range(np.uint64(state_count)):
        pivot = 1.0
        for index in range(starts[state], ends[state]):
            target = columns[index]
            if target < state:
                reverse_index, end = np.uint64(starts[target]), ends[target]
                end = min(end, reverse_index + np.uint64(MAX_SEARCH_ENTRIES))
                return_probability = 0.0
                while reverse_index < end:
                    return_probability += entries[reverse_index] * (columns[reverse_index] == state)
                    reverse_index += np.uint64(1)
                pivot -= entries[index] * inverse_pivots[target] * return_probability
        inverse_pivots[state] = 1 / pivot
