"""One strongly connected component, copied in sweep order into a self-contained model.

Entries are premultiplied by γ, downstream values are added to the rewards, and self-loops are
eliminated algebraically. Each row then reads q = reward + Σ entry · v, so the block's discount is
1. Padding entries are 0, and index an extra state after the last.
"""

import numpy as np

from solver.model.sparse_matrix import Floats
from solver.numerics.compiled.caching import compiled
from solver.numerics.compiled.memory import allocate_array
from solver.numerics.compiled.packed_mdp import PackedMDP, UnsignedIndices

# Rows up to this length are padded to equal length: a constant trip count is much faster.
MAX_PADDED_LENGTH = 4


@compiled
def build_block(
    mdp: PackedMDP,
    states: UnsignedIndices,
    positions: UnsignedIndices,
    offset: int,
    solved_values: Floats,
) -> PackedMDP:
    """Copy `states` into a block.

    `positions[s] - offset` is the index of s in the block, and is negative if s is already solved.
    """
    first_row, starts, columns, entries, rewards, discount, max_row_length, _ = mdp
    state_count = len(states)
    padded_length = max(1, max_row_length) if max_row_length <= MAX_PADDED_LENGTH else 1
    # numba would compile `allocate_array` once more for a literal 0.
    row_count = capacity = np.int64(0).item()
    for state in states:
        row_count += first_row[state + 1] - np.int64(first_row[state])
        capacity += starts[first_row[state + 1]] - np.int64(starts[first_row[state]])
    capacity = row_count * padded_length + capacity * (padded_length < max_row_length)
    new_first_row = np.zeros(state_count + 1, np.uint32)
    new_starts = np.zeros(row_count + 1, np.uint32)
    new_columns = allocate_array(capacity, np.uint32)
    new_entries = allocate_array(capacity, np.float64)
    new_rewards = allocate_array(row_count, np.float64)

    new_row = entry_count = np.uint64(0)
    for source in range(state_count):
        for row in range(first_row[states[source]], first_row[states[source] + 1]):
            reward, exit_factor, row_start = rewards[row], 1.0, entry_count
            for index in range(starts[row], starts[row + np.uint64(1)]):
                target = np.int64(positions[columns[index]]) - offset
                entry = discount * entries[index]
                if target == source:
                    exit_factor -= entry
                elif target < 0:
                    reward += entry * solved_values[columns[index]]
                else:
                    new_columns[entry_count], new_entries[entry_count] = target, entry
                    entry_count += np.uint64(1)
            if exit_factor != 1:
                reward /= exit_factor
                for index in range(row_start, entry_count):
                    new_entries[index] /= exit_factor
            while entry_count < row_start + np.uint64(padded_length):
                new_columns[entry_count], new_entries[entry_count] = state_count, 0.0
                entry_count += np.uint64(1)
            new_rewards[new_row] = reward
            new_row += np.uint64(1)
            new_starts[new_row] = entry_count
        new_first_row[source + 1] = new_row
    return PackedMDP(
        new_first_row,
        new_starts,
        new_columns[:entry_count],
        new_entries[:entry_count],
        new_rewards,
        1.0,
        max(1, max_row_length),
        False,
    )
