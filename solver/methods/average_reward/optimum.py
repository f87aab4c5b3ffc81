"""The optimal gain and bias: in fractions where feasible, and otherwise in floats."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from solver.methods.average_reward.policy_iteration import (
    PolicyAssessment,
    find_bias_optimal_policy,
)
from solver.model.sparse_matrix import Indices
from solver.model.sparse_mdp import SparseMDP
from solver.numerics import precision
from solver.numerics.float_solver import MAX_SWEEP_DISCOUNT, solve_in_floats
from solver.numerics.linear_system import FloatPrecisionError
from solver.numerics.policy_iteration import build_initial_policy, run_policy_iteration

# The tolerance of the discounted warm start, relative to the largest reward.
START_TOLERANCE = 0.1


def solve_average_reward(mdp: SparseMDP, tolerance: float) -> PolicyAssessment:
    """Solve `mdp`. The bound exceeds `tolerance` only if floats and fractions both fall short."""
    policy = _find_initial_policy(mdp.in_floats)
    if precision.is_exact_solve_feasible(mdp):
        return find_bias_optimal_policy(mdp, policy)
    assessment = None
    with suppress(FloatPrecisionError), np.errstate(over="ignore", invalid="ignore"):
        assessment = find_bias_optimal_policy(mdp.in_floats, policy)
        if mdp.exact and assessment.error_bound > tolerance:
            assessment = find_bias_optimal_policy(mdp.in_floats, assessment.policy, mdp)
    has_exact_fallback = mdp.exact and mdp.state_count <= precision.MAX_FALLBACK_STATES
    if assessment and (assessment.error_bound <= tolerance or not has_exact_fallback):
        return assessment
    if not has_exact_fallback:
        raise FloatPrecisionError
    return find_bias_optimal_policy(mdp, assessment.policy if assessment else policy)


def _find_initial_policy(mdp: SparseMDP) -> Indices:
    """Return an optimal policy for a discount near 1, which usually needs few improvements.

    From a poor initial policy, a higher gain can propagate as slowly as one state per iteration.
    """
    if len(mdp.rewards) == mdp.state_count or mdp.state_count < precision.MIN_WARM_START_STATES:
        return mdp.first_row[:-1]
    discounted_mdp = replace(mdp, discount=MAX_SWEEP_DISCOUNT)
    if mdp.state_count > precision.MAX_EXACT_STATES:
        tolerance = START_TOLERANCE * (np.abs(mdp.rewards).max() or 1)
        if solution := solve_in_floats(discounted_mdp, tolerance, tolerance):
            return solution.policy
    policy = build_initial_policy(mdp)
    with suppress(FloatPrecisionError):
        policy = run_policy_iteration(discounted_mdp, policy).policy
    return policy
