"""A cheap test for the models on which sweeps in the given order are sure to be slow."""

import numpy as np

from solver.numerics.compiled.caching import compiled
from solver.numerics.compiled.packed_mdp import PackedMDP

ROOT_COUNT, MAX_SEARCH_STATES = 2, 200
# The fraction of transitions that discover a new state is above this in graphs that mix fast.
MIN_DISCOVERY_RATIO = 0.65
# Rewards are sparse if at most this fraction of the states has a reward that the others lack.
MAX_REWARDED_RATIO = 0.03


@compiled
def should_sort_at_once(mdp: PackedMDP, rewarded_count: int) -> bool:
    """Return True for a path, such as a queue, or for a local graph with sparse rewards.

    Sorted sweeps solve the first exactly. In the second, such as a grid with a goal, unsorted
    backups improve the policy by only a few states each. A short breadth-first search decides.
    """
    first_row, starts, columns, _, _, _, _, _ = mdp
    state_count = len(first_row) - 1
    # 1 + the last predecessor seen, so that a state's actions count each target once.
    last_predecessor = np.zeros(state_count, np.uint32)
    max_length = min(MAX_SEARCH_STATES, state_count // 3)
    queue = np.empty(ROOT_COUNT + max_length, np.uint32)
    for root in range(ROOT_COUNT):
        queue[root] = (root + 1) * state_count // (ROOT_COUNT + 1)
    transition_count, head, tail = 0, 0, ROOT_COUNT
    while head < tail < max_length:
        state = queue[head]
        head += 1
        for index in range(starts[first_row[state]], starts[first_row[state + 1]]):
            target = columns[index]
            if target != state and last_predecessor[target] != state + 1 and tail < max_length:
                transition_count += 1
                if not last_predecessor[target]:
                    queue[tail] = target
                    tail += 1
                last_predecessor[target] = state + 1
    if tail - ROOT_COUNT >= MIN_DISCOVERY_RATIO * transition_count:
        return False
    return transition_count <= 2 * head or rewarded_count <= MAX_REWARDED_RATIO * state_count
