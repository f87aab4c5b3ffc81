"""Backward induction for MDPs whose only cycles are self-loops: one backup per state is exact."""

import numpy as np

from solver.model.sparse_matrix import Floats
from solver.numerics.compiled.caching import compiled, inlined
from solver.numerics.compiled.packed_mdp import PackedMDP, UnsignedIndices

UNVISITED, ON_STACK, SOLVED = 0, 1, 2


@compiled
def solve_acyclic(mdp: PackedMDP, values: Floats, policy: UnsignedIndices) -> bool:
    """Fill `values` and `policy` in depth-first postorder. Return False on finding a cycle."""
    first_row, starts, columns = mdp.first_row, mdp.starts, mdp.columns
    state_count = len(policy)
    status = np.zeros(state_count, np.uint8)
    stack, next_entry = np.empty(state_count, np.uint32), np.empty(state_count, np.uint32)
    # Successors usually have higher indices, so reverse order needs little search.
    for root in range(state_count - 1, -1, -1):
        if status[root] == SOLVED:
            continue
        depth, stack[0], next_entry[0] = 0, root, starts[first_row[root]]
        while depth >= 0:
            state, index = stack[depth], np.uint64(next_entry[depth])
            end = starts[first_row[state + 1]]
            status[state] = SOLVED  # Provisional, so that the scan skips self-loops.
            while index < end and status[columns[index]] == SOLVED:
                index += np.uint64(1)
            if index < end:
                successor = columns[index]
                if status[successor] == ON_STACK:
                    return False
                status[state], next_entry[depth] = ON_STACK, index + np.uint64(1)
                depth += 1
                stack[depth], next_entry[depth] = successor, starts[first_row[successor]]
                continue
            values[state], policy[state] = solve_state(mdp, values, state)
            depth -= 1
    return True


@inlined
def solve_state(mdp: PackedMDP, values: Floats, state: int) -> tuple[float, np.uint32]:
    """Return v*(`state`) and an optimal row, given the `values` of its other successors.

    A self-loop of probability p divides the rest of q by 1 − γp. `values[state]` is set to 0.
    """
    first_row, starts, columns, entries, rewards, discount, _, _ = mdp
    values[state] = 0.0
    best_q, best_row = -np.inf, first_row[state]
    for row in range(first_row[state], first_row[state + 1]):
        expected_value = self_loop_probability = 0.0
        index, end = np.uint64(starts[row]), starts[row + np.uint64(1)]
        while index < end:
            expected_value += entries[index] * values[columns[index]]
            if columns[index] == state:
                self_loop_probability += entries[index]
            index += np.uint64(1)
        q = rewards[row] + discount * expected_value
        if self_loop_probability:
            q /= 1 - discount * self_loop_probability
        best_row = np.uint32(row) if q > best_q else best_row
        best_q = max(best_q, q)
    return best_q, best_row
