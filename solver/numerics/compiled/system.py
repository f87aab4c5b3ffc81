"""A policy's equations, v = rewards + γPv, stored for sweeps."""

from typing import NamedTuple

import numpy as np

from solver.model.sparse_matrix import Floats
from solver.numerics.compiled.caching import compiled, kernel
from solver.numerics.compiled.memory import allocate_array
from solver.numerics.compiled.packed_mdp import PackedMDP, UnsignedIndices, has_long_rows

# A mispredicted row length costs about as much as this many entries, so padding pays up to it.
MAX_MEAN_PADDING = 4
# A state counts as absorbing if it is left with a smaller probability than this.
ABSORPTION_TOLERANCE = 1e-9


class System(NamedTuple):
    """Row `rows[s]` of the MDP occupies `starts[s]` up to `ends[s]`.

    Short rows are copied, to be contiguous, and padded with zeros to `padded_length`. For long
    rows, `columns` and `entries` are the MDP's own.
    """

    rows: UnsignedIndices
    starts: UnsignedIndices
    ends: UnsignedIndices
    columns: UnsignedIndices
    entries: Floats
    rewards: Floats
    inverse_pivots: Floats
    discount: float
    padded_length: int
    has_long_rows: bool
    ordered: bool


@compiled
def allocate_system(mdp: PackedMDP) -> System:
    """Allocate capacity for each state's longest row."""
    first_row, row_starts, columns, entries, rewards, discount, max_row_length, ordered = mdp
    state_count, mean_length = len(first_row) - 1, row_starts[-1] / len(rewards)
    padded_length = max(
        1, max_row_length if max_row_length <= mean_length + MAX_MEAN_PADDING else 0
    )
    starts, capacity = np.empty(state_count, np.uint32), np.int64(0).item()
    for state in range(state_count):
        length = padded_length
        if padded_length < max_row_length:
            for row in range(first_row[state], first_row[state + 1]):
                length = max(length, row_starts[row + 1] - np.int64(row_starts[row]))
        starts[state] = capacity
        capacity += length
    if not has_long_rows(mdp):
        columns, entries = allocate_array(capacity, np.uint32), allocate_array(capacity, np.float64)
    unset_rows = np.full(state_count, len(rewards), np.uint32)
    return System(
        unset_rows,
        starts,
        np.empty(state_count, np.uint32),
        columns,
        entries,
        np.empty(state_count),
        np.empty(state_count),
        discount,
        padded_length,
        has_long_rows(mdp),
        ordered,
    )


@kernel
def load_policy(mdp: PackedMDP, policy: UnsignedIndices, system: System, state_count: int) -> int:
    """Load the changed rows of the first `state_count` states. Return how many are absorbing.

    A state's pivot is 1 − γ p(s|s), so that a sweep solves for its self-loop.
    """
    _, row_starts, row_columns, row_entries, row_rewards, discount, _, _ = mdp
    rows, starts, ends, columns, entries, rewards, inverse_pivots, _, padded_length, _, _ = system
    absorbing_count, absorbing_pivot = 0, 1 / (1 - discount * (1 - ABSORPTION_TOLERANCE))
    for state in range(np.uint64(state_count)):
        row = policy[state]
        if row != rows[state]:
            start, end = np.uint64(row_starts[row]), np.uint64(row_starts[row + np.uint64(1)])
            self_loop_probability = 1.0 * (start == end)
            if has_long_rows(mdp):
                starts[state], ends[state] = start, end
                if end == start + np.uint64(1) and row_columns[start] == state:
                    self_loop_probability = 1.0
            else:
                slot = np.uint64(starts[state])
                padded_end = slot + np.uint64(padded_length)
                index = start
                while index < end:
                    columns[slot], entries[slot] = row_columns[index], row_entries[index]
                    self_loop_probability += row_entries[index] * (row_columns[index] == state)
                    index, slot = index + np.uint64(1), slot + np.uint64(1)
                while slot < padded_end:
                    columns[slot], entries[slot] = state, 0.0
                    slot += np.uint64(1)
                if start == end:
                    entries[starts[state]] = 1.0
                ends[state] = slot
            rows[state] = row
            rewards[state] = row_rewards[row] * (1 - discount * (start == end))
            inverse_pivots[state] = 1 / (1 - discount * self_loop_probability)
        absorbing_count += inverse_pivots[state] >= absorbing_pivot
    return absorbing_count
