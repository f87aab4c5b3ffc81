"""Rigorous error bounds for values computed in floats, including rounding error."""

import math
from collections.abc import Callable

import numpy as np

from solver.model.sparse_matrix import Floats, Indices
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import (
    UNDERFLOW_MARGIN,
    bound_rounding_error,
    compute_advantages,
    maximize_by_state,
)
from solver.numerics.linear_system import FloatPrecisionError
from solver.numerics.policy_iteration import ImproperPolicyError

# Covers the rounding errors in computing the bound itself.
SAFETY_FACTOR = 1 + 1e-9

# Computes an MDP's optimal total rewards from a proper policy. Its result is verified afterwards.
TotalRewardSolver = Callable[[SparseMDP, Indices], Floats]


def compute_error_bound(
    mdp: SparseMDP, values: Floats, policy: Indices, solve_totals: TotalRewardSolver
) -> float:
    """Bound the max-norm distance from `values` to both v* and the values of `policy`.

    The errors in v are the values of the same MDP with each row's advantage q − v as its reward, so
    it suffices to bound those from above and below. At γ = 1 that uses `solve_totals`, and the
    result is inf if verification fails.
    """
    float_mdp = mdp.in_floats
    advantages = compute_advantages(float_mdp, values)
    rounding_error = bound_rounding_error(float_mdp, values) + mdp.reward_error
    upper_advantages = advantages + rounding_error
    lower_advantages = (advantages - rounding_error)[policy]
    if mdp.discount < 1:
        max_residual = max(
            maximize_by_state(float_mdp, upper_advantages).max(), -lower_advantages.min()
        )
        return _sum_discounted(mdp, max_residual)
    try:
        upper_bound = _compute_upper_bound(
            float_mdp.with_rewards(upper_advantages), policy, solve_totals
        )
        chain = float_mdp.apply_deterministic_policy(policy).with_rewards(-lower_advantages)
        lower_bound = _compute_upper_bound(chain, np.arange(chain.state_count), solve_totals)
    except (ImproperPolicyError, FloatPrecisionError):
        return math.inf
    return SAFETY_FACTOR * max(upper_bound, lower_bound, 0.0)


def bound_policy_loss(mdp: SparseMDP, values: Floats, policy: Indices) -> float:
    """Bound how far the values of `policy` can be below `values`, for γ < 1."""
    chain = mdp.in_floats.apply_deterministic_policy(policy)
    residuals = bound_rounding_error(chain, values) - compute_advantages(chain, values)
    return _sum_discounted(mdp, residuals.max() + mdp.reward_error)


def _sum_discounted(mdp: SparseMDP, residual: float) -> float:
    return SAFETY_FACTOR * float(residual) / max(float(1 - mdp.discount), UNDERFLOW_MARGIN)


def _compute_upper_bound(
    error_mdp: SparseMDP, policy: Indices, solve_totals: TotalRewardSolver
) -> float:
    """Return an upper bound on the values of every proper policy of `error_mdp`."""
    return _verify_upper_bound(
        error_mdp, solve_totals(_pad_rewards(error_mdp, error_mdp.rewards[policy]), policy)
    )


def _pad_rewards(error_mdp: SparseMDP, typical_rewards: Floats) -> SparseMDP:
    """Add a small constant to every reward, as slack for rounding error in the verification."""
    slack = np.abs(typical_rewards).max() + UNDERFLOW_MARGIN
    return error_mdp.with_rewards(error_mdp.rewards + slack)


def _verify_upper_bound(error_mdp: SparseMDP, candidate: Floats) -> float:
    """Return max(`candidate`), or inf unless Bu ≤ u proves it to bound every proper policy."""
    is_upper_bound = (
        compute_advantages(error_mdp, candidate) + bound_rounding_error(error_mdp, candidate) <= 0
    ).all()
    return float(candidate.max()) if is_upper_bound else math.inf
