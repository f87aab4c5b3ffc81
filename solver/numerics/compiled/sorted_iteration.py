"""Modified policy iteration on sorted states, for slow-mixing models such as grids and queues.

Components are solved in reverse topological order. Each round is a Gauss-Seidel backup, which
selects the policy, then an approximate evaluation of the states up to the last whose value has
changed. If evaluations keep stalling, the states are reordered.
"""

import numpy as np

from solver.model.sparse_matrix import Floats
from solver.numerics.compiled.acyclic import solve_state
from solver.numerics.compiled.backup import find_best_row
from solver.numerics.compiled.block import build_block
from solver.numerics.compiled.caching import compiled, kernel, merged_into_caller
from solver.numerics.compiled.evaluation import evaluate_policy
from solver.numerics.compiled.krylov import allocate_vectors
from solver.numerics.compiled.ordering import is_better_order, order_states, order_states_by_policy
from solver.numerics.compiled.packed_mdp import PackedMDP, UnsignedIndices, gather_elements
from solver.numerics.compiled.sweeps import Sweep, factorise_system
from solver.numerics.compiled.system import allocate_system, load_policy

MAX_ROUNDS = 2000
# Sweeps have stalled if each multiplies the change by more than this, on average.
STALL_RATIO = 0.7
# Stalled sweeps before reordering is tried, and the limit's growth if no better order exists.
INITIAL_STALL_LIMIT, STALL_LIMIT_GROWTH = 6, 8
# An evaluation may use the sweeps left before that limit, within this range.
MIN_SWEEP_LIMIT, MAX_SWEEP_LIMIT = 20, 120
# An evaluation aims for a ratio of the backup's change, which is smaller once few states switch.
COARSE_RATIO, FINE_RATIO, SETTLED_SWITCH_RATIO = 0.2, 0.02, 0.01
# Inexact evaluations can make the policy cycle, so the ratio halves in each round after these.
MAX_INEXACT_ROUNDS = 24
# Changes and improvements below this ratio of the target residual are ignored.
NEGLIGIBLE_RATIO = 1e-3
# Changes below this ratio of the largest value are rounding error.
ROUNDING_RATIO = 1e-15


@compiled
def solve_by_components(mdp: PackedMDP, values: Floats, residual: float, max_rounds: int) -> None:
    """Fill the states' `values` so that the Bellman residual is at most about `residual`.

    A component gets `max_rounds` rounds in each order of its states.
    """
    order, bounds = order_states(mdp)
    positions = np.empty(len(order), np.uint32)
    for position in range(len(order)):
        positions[order[position]] = position
    for component in range(len(bounds) - 1):
        start, end = int(bounds[component]), int(bounds[component + 1])
        if end - start > 1:
            _solve_component(mdp, order[start:end], positions, values, residual, max_rounds)
        else:
            values[order[start]] = solve_state(mdp, values, order[start])[0]


@merged_into_caller
def _solve_component(
    mdp: PackedMDP,
    states: UnsignedIndices,
    positions: UnsignedIndices,
    values: Floats,
    residual: float,
    max_rounds: int,
) -> None:
    """Solve one component, reordering `states` for the current policy when sweeps stall."""
    offset, stall_limit = int(positions[states[0]]), int(INITIAL_STALL_LIMIT)
    block = build_block(mdp, states, positions, offset, values)
    block_values, policy = _estimate_initial_values(block), block.first_row[:-1].copy()
    while not _run_policy_iteration(block, policy, block_values, residual, stall_limit, max_rounds):
        order = order_states_by_policy(block, policy)
        if not is_better_order(order, block, policy):
            stall_limit *= STALL_LIMIT_GROWTH
            continue
        states = gather_elements(states, order)
        ordered_values = gather_elements(block_values, order)
        for position in range(len(states)):
            block_values[position] = ordered_values[position]
            positions[states[position]] = offset + position
        block = build_block(mdp, states, positions, offset, values)
        # The limit grows after a reordering too, so that reordering terminates.
        policy, stall_limit = block.first_row[:-1].copy(), stall_limit + 2
    for position in range(len(states)):
        values[states[position]] = block_values[position]


@merged_into_caller
def _run_policy_iteration(
    block: PackedMDP,
    policy: UnsignedIndices,
    values: Floats,
    residual: float,
    stall_limit: int,
    max_rounds: int,
) -> bool:
    """Update `policy` and `values` in place. Return False after `stall_limit` stalled sweeps."""
    system, active_count = allocate_system(block), 0
    workspace, vectors = np.zeros(len(values)), allocate_vectors(len(values))
    for round_index in range(max_rounds):
        change, max_value, last_changed, switch_count = _apply_gauss_seidel_backup(
            block, values, policy, residual * NEGLIGIBLE_RATIO
        )
        tolerance = max(residual, ROUNDING_RATIO * max_value)
        if not change > tolerance:
            break
        if stall_limit <= 0:
            return False
        active_count = max(active_count, last_changed + 1)
        load_policy(block, policy, system, active_count)
        factorise_system(system, active_count)
        is_settled = switch_count <= SETTLED_SWITCH_RATIO * active_count
        target_ratio = FINE_RATIO if is_settled else COARSE_RATIO
        target_ratio *= 0.5 ** max(round_index - MAX_INEXACT_ROUNDS, 0)
        sweep_count, ratio = evaluate_policy(
            Sweep(system, active_count, 0.0, workspace),
            values,
            vectors,
            max(tolerance / 2, target_ratio * change),
            min(max(stall_limit, MIN_SWEEP_LIMIT), MAX_SWEEP_LIMIT),
        )
        if ratio > STALL_RATIO ** float(sweep_count):
            stall_limit -= sweep_count * active_count // len(policy)
    return True


@compiled
def _estimate_initial_values(block: PackedMDP) -> Floats:
    """Back up once in order, assuming that later states have the current state's value."""
    first_row, starts, columns, entries, rewards, _, _, _ = block
    values = np.zeros(len(first_row))
    for state in range(len(first_row) - 1):
        best_q = -np.inf
        for row in range(first_row[state], first_row[state + 1]):
            partial_q, later_probability = rewards[row], 0.0
            for index in range(starts[row], starts[row + np.uint64(1)]):
                partial_q += entries[index] * values[columns[index]]
                later_probability += entries[index] * (columns[index] > state)
            best_q = max(best_q, partial_q / (1 - later_probability))
        values[state] = best_q
    return values


@kernel
def _apply_gauss_seidel_backup(
    block: PackedMDP, values: Floats, policy: UnsignedIndices, tie_tolerance: float
) -> tuple[float, float, int, int]:
    """Back up in place, with ties going to the first row.

    Return the largest change, the largest value, the last changed state and the switch count.
    """
    change = max_value = 0.0
    last_changed = switch_count = 0
    for state in range(np.uint64(len(policy))):
        best_q, best_row = find_best_row(block, values, state, tie_tolerance)
        state_change = abs(best_q - values[state])
        change, max_value = max(change, state_change), max(max_value, abs(best_q))
        last_changed = np.int64(state).item() if state_change > tie_tolerance else last_changed
        switch_count += best_row != policy[state]
        values[state], policy[state] = best_q, best_row
    return change, max_value, last_changed, switch_count
