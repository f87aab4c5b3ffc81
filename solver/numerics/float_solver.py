"""Solves an MDP in floats with a rigorous error bound, by compiled sweeps or direct solves.

Sweeps are much faster. Direct solves handle the cases where they fail, such as episodes of
billions of steps, and serve until the sweeps are compiled. numba is imported on first use, so that
exact solves never load it.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solver.model.sparse_matrix import Floats, Indices, Numbers
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import EPSILON, compute_action_values, find_greedy_policy
from solver.numerics.error_bound import TotalRewardSolver, compute_error_bound
from solver.numerics.kernel_loader import MAX_UNCOMPILED_STATES, request_kernels
from solver.numerics.linear_system import FloatPrecisionError, estimate_factorisation_work
from solver.numerics.policy_iteration import (
    ImproperPolicyError,
    build_initial_policy,
    run_policy_iteration,
)
from solver.numerics.reachability import build_adjacency_matrix, compute_distances_to

MAX_SWEEP_DISCOUNT = 1 - 1e-7
# The time of sweeps grows with 1/(1 − γ), and that of direct solves does not.
MIN_DIRECT_DISCOUNT = 1 - 1e-5
# Direct solves are preferred up to this work per factorisation × states, as their number grows with
# the states. It admits long paths and the page's largest grids. Beyond, sweeps are usually faster.
MAX_DIRECT_WORK = 3e11
# Direct solves start from the policy of sweeps at this discount and relative tolerance.
WARM_START_DISCOUNT, WARM_START_RATIO = 0.9995, 1e-6
# The upper bound on the errors has slack, so this relative residual suffices for it.
BOUND_RELATIVE_RESIDUAL = 1e-5
# The ratio of a shortest path problem's residual to its error. It allows episodes of 10,000 steps.
SHORTEST_PATH_RESIDUAL_RATIO = 1e-5


class Optimum(NamedTuple):
    """Values that are within `error_bound` of both v* and the values of `policy`."""

    values: Numbers
    policy: Indices
    error_bound: float


def solve_in_floats(
    mdp: SparseMDP, tolerance: float, target_error: float, initial_policy: Indices | None = None
) -> Optimum | None:
    """Approximate v* in floats.

    Args:
        mdp: The MDP, in floats or fractions.
        tolerance: The error bound above which direct solves replace the sweeps.
        target_error: The error at which sweeps may stop, or 0 for the full precision of floats.
        initial_policy: The policy of an earlier attempt that missed `tolerance`. At γ = 1 it
            disables the sweeps, which would miss it again.

    Returns:
        The optimum, whose bound may be inf, or None if float precision was insufficient.
    """
    if mdp.discount == 1 and target_error and (optimum := _solve_shortest_paths(mdp, target_error)):
        return optimum
    if _prefers_direct_solves(mdp.in_floats):
        is_first_attempt = initial_policy is None
        return _solve_directly(
            mdp, find_starting_policy(mdp) if is_first_attempt else initial_policy
        )
    if not request_kernels(mdp.state_count):
        return _solve_directly(mdp, initial_policy)
    from solver.numerics.compiled import solve as compiled

    float_mdp = mdp.in_floats
    if float_mdp.discount <= MAX_SWEEP_DISCOUNT:
        values, policy, truncation_error, rounding_error = compiled.compute_discounted_values(
            float_mdp, target_error
        )
        rounding_error += float_mdp.reward_error / (1 - float_mdp.discount)
        if truncation_error <= max(tolerance - rounding_error, rounding_error):
            return Optimum(values, policy.view(np.int32), truncation_error + rounding_error)
    elif (
        initial_policy is None
        and np.isfinite(
            values := compiled.compute_total_values(float_mdp, MAX_SWEEP_DISCOUNT, 0)
        ).all()
    ):
        greedy_policy = find_greedy_policy(float_mdp, compute_action_values(float_mdp, values))
        optimum = _certify_values(
            mdp,
            values,
            greedy_policy,
            lambda error_mdp, _: compiled.compute_total_values(
                error_mdp, MAX_SWEEP_DISCOUNT, BOUND_RELATIVE_RESIDUAL
            ),
        )
        if optimum.error_bound <= tolerance:
            return optimum
    return _solve_directly(mdp, initial_policy)


def compute_float_spacing(values: Numbers) -> float:
    """Bound the error of rounding any of `values` to a float."""
    return EPSILON * float(np.abs(values).max())


def find_starting_policy(mdp: SparseMDP) -> Indices:
    """Return a policy from which to start policy iteration. It is proper if γ = 1."""
    policy = _find_warm_start(mdp.in_floats)
    return build_initial_policy(mdp) if policy is None else policy


def _solve_shortest_paths(mdp: SparseMDP, target_error: float) -> Optimum | None:
    """Return the optimum at γ = 1 if every step costs, and one solve reaches `target_error`.

    The cost to go then falls by at least the least cost at each step. So a multiple of it bounds
    the sum of the residuals along an episode, and the error bound needs no further solve.
    """
    float_mdp = mdp.in_floats
    min_cost = -float_mdp.rewards.max(where=~mdp.terminal_rows, initial=-np.inf)
    if not 0 < min_cost < np.inf or not request_kernels(mdp.state_count):
        return None
    from solver.numerics.compiled import solve as compiled

    values = compiled.compute_shortest_path_values(
        float_mdp, SHORTEST_PATH_RESIDUAL_RATIO * target_error
    )
    # With an overflow, the bound is inf or NaN, and so misses the target.
    with np.errstate(over="ignore", invalid="ignore"):
        step_counts = 1 + (values.max() - values) / min_cost
        if not np.isfinite(step_counts).all():
            return None
        policy = find_greedy_policy(float_mdp, compute_action_values(float_mdp, values))
        optimum = _certify_values(
            mdp, values, policy, lambda error_mdp, _: 2 * error_mdp.rewards.max() * step_counts
        )
    return optimum if optimum.error_bound <= target_error else None


def _prefers_direct_solves(mdp: SparseMDP) -> bool:
    """Return True if sweeps may need very many rounds, while an LU factorisation is cheap."""
    if mdp.discount < MIN_DIRECT_DISCOUNT or mdp.state_count > MAX_UNCOMPILED_STATES:
        return False
    graph = build_adjacency_matrix(mdp, mdp.all_rows)
    return estimate_factorisation_work(graph) * mdp.state_count <= MAX_DIRECT_WORK


def _find_warm_start(mdp: SparseMDP) -> Indices | None:
    """Return a nearly optimal policy, proper if γ = 1, or None if sweeps cannot supply one."""
    if not mdp.has_choices or not request_kernels(mdp.state_count):
        return None
    from solver.numerics.compiled import solve as compiled

    policy = compiled.compute_discounted_values(
        replace(mdp, discount=WARM_START_DISCOUNT), WARM_START_RATIO * np.abs(mdp.rewards).max()
    ).policy.astype(np.intp)
    if mdp.discount < 1:
        return policy
    distances = compute_distances_to(mdp, mdp.to_row_mask(policy), mdp.terminal_rows[policy])
    is_terminating = np.isfinite(distances)
    if is_terminating.all():
        return policy
    return np.where(is_terminating, policy, build_initial_policy(mdp))


def _solve_directly(mdp: SparseMDP, policy: Indices | None) -> Optimum | None:
    if policy is None:
        policy = build_initial_policy(mdp)
    try:
        final_policy = run_policy_iteration(mdp.in_floats, policy)
    except (FloatPrecisionError, ImproperPolicyError):
        return None
    return _certify_values(
        mdp,
        final_policy.values,
        final_policy.policy,
        lambda *arguments: run_policy_iteration(*arguments).values,
    )


def _certify_values(
    mdp: SparseMDP, values: Floats, policy: Indices, solve_totals: TotalRewardSolver
) -> Optimum:
    return Optimum(
        values,
        policy,
        compute_error_bound(mdp, values, policy, solve_totals) + compute_float_spacing(values),
    )
