"""Entry points for a `SparseMDP` of floats. Importing this module imports numba."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from solver.model.sparse_matrix import Floats, SparseMatrix
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import EPSILON, compute_advantages, maximize_by_state
from solver.numerics.compiled.packed_mdp import PackedMDP, UnsignedIndices
from solver.numerics.compiled.sorted_iteration import MAX_ROUNDS, solve_by_components
from solver.numerics.compiled.strategy import compute_optimal_values
from solver.numerics.compiled.threads import MIN_THREADED_WORK, ROW_WORK

MAX_CORRECTIONS = 4
# The smallest residual that a correction aims for, relative to the residual that it corrects.
MIN_RESIDUAL_RATIO = 1e-6
# This discount keeps a self-loop's value finite, and changes other values by rounding error only.
NEGLIGIBLE_DISCOUNT = 1 - 16 * EPSILON
# A shortest path problem that needs more rounds is left to slower, more robust methods.
MAX_SHORTEST_PATH_ROUNDS = 50


class BoundedSolution(NamedTuple):
    """Values within `truncation_error + rounding_error` of v*. Iterating reduces only the first."""

    values: Floats
    policy: UnsignedIndices
    truncation_error: float
    rounding_error: float


def compute_discounted_values(mdp: SparseMDP, tolerance: float) -> BoundedSolution:
    """Return v* for γ < 1, with a greedy policy and an error bound."""
    values, policy = np.zeros(mdp.state_count + 1), np.empty(mdp.state_count, np.uint32)
    driver: Any = compute_optimal_values
    if len(mdp.transitions.entries) + ROW_WORK * len(mdp.rewards) >= MIN_THREADED_WORK:
        # Only the interpreter can start a thread. The loops over states are compiled either way.
        driver = driver.py_func
    errors = driver(_list_fields(mdp), values, policy, float(tolerance))
    return BoundedSolution(values[:-1], policy, *errors)


def compute_shortest_path_values(mdp: SparseMDP, residual: float) -> Floats:
    """Approximate v* at γ = 1 in one solve, where every step costs. The result is not certified."""
    values = np.empty(mdp.state_count)
    packed_mdp = PackedMDP(*_list_fields(replace(mdp, discount=NEGLIGIBLE_DISCOUNT)))
    solve_by_components(packed_mdp, values, residual, MAX_SHORTEST_PATH_ROUNDS)
    return values


def compute_total_values(
    mdp: SparseMDP, surrogate_discount: float, relative_residual: float
) -> Floats:
    """Approximate v* at γ = 1 by iterative refinement. The result is not certified.

    The target Bellman residual is `relative_residual` times the largest value. The error in the
    values is the v* of the MDP whose rewards are their advantages. Solving that MDP with
    `surrogate_discount` leaves a relative error of about (1 − γ) times the episode length.
    """
    values = np.zeros(mdp.state_count)
    correction = np.empty(mdp.state_count)
    advantages = mdp.rewards
    for _ in range(MAX_CORRECTIONS):
        residual = np.abs(maximize_by_state(mdp, advantages)).max()
        target_residual = max(relative_residual, 4 * EPSILON) * np.abs(values).max()
        if not residual > target_residual:
            break
        error_mdp = PackedMDP(
            *_list_fields(replace(mdp, rewards=advantages, discount=surrogate_discount))
        )
        solve_by_components(
            error_mdp,
            correction,
            max(target_residual / 4, residual * max(relative_residual, MIN_RESIDUAL_RATIO)),
            MAX_ROUNDS,
        )
        values += correction
        advantages = compute_advantages(mdp, values)
    return values


def call_every_kernel() -> None:
    """Call each entry point, which makes numba compile it or load it from the cache."""
    loop = SparseMatrix(np.arange(2), np.arange(1), np.ones(1), 1)
    mdp = SparseMDP(np.arange(2), loop, np.ones(1), 0.5)
    compute_discounted_values(mdp, 0)
    compute_total_values(mdp, 0.5, 0)


def _list_fields(mdp: SparseMDP) -> tuple[Any, ...]:
    """Return the fields of the `PackedMDP` of `mdp`."""
    matrix, rewards = mdp.transitions, mdp.rewards
    return (
        *mdp.unsigned_indices,
        # A strided or read-only array has another numba type, which would be compiled separately.
        matrix.entries if matrix.entries.flags.carray else matrix.entries.copy(),
        rewards if rewards.flags.carray else rewards.copy(),
        float(mdp.discount),
        matrix.max_row_length,
        bool(matrix.ordered),
    )
