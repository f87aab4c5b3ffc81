"""Optimal values for γ < 1, where all values are finite and every greedy policy is optimal."""

from functools import partial

import numpy as np

from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import find_best_rows
from solver.numerics.error_bound import bound_policy_loss
from solver.numerics.float_solver import Optimum
from solver.numerics.precision import compute_optimum
from solver.numerics.reachability import build_partial_policy, extend_policy, fill_policy
from solver.numerics.solution import (
    Decisions,
    ExtendedValues,
    Solution,
    compute_extended_q,
    find_optimal_rows,
)


def solve_discounted(mdp: SparseMDP, tolerance: float) -> Solution:
    """Solve v = max_a [r + γPv] for `mdp`, exactly or to `tolerance`.

    Among optimal actions, the policy prefers those that lead towards a terminal state.
    """
    optimum = compute_optimum(mdp, tolerance)
    values = ExtendedValues(optimum.values, np.zeros(mdp.state_count))
    return Solution(values, optimum.error_bound, partial(_compute_decisions, mdp, values, optimum))


def _compute_decisions(mdp: SparseMDP, values: ExtendedValues, optimum: Optimum) -> Decisions:
    q = compute_extended_q(mdp, values)
    best_rows = find_optimal_rows(mdp, values, q, optimum.error_bound)
    if best_rows.sum() == mdp.state_count:
        return Decisions(q, best_rows, mdp.find_first_rows(best_rows))
    candidate_rows = best_rows if values.exact else find_best_rows(mdp, q.finite)
    terminating_policy = extend_policy(
        mdp, candidate_rows, build_partial_policy(mdp, mdp.terminal_rows)
    )
    policy = fill_policy(terminating_policy, mdp.find_first_rows(candidate_rows))
    # A difference in q below the rounding error is earned at every step, and so can exceed the
    # error bound. The bound always covers the policy that was computed with the values.
    if not values.exact and bound_policy_loss(mdp, optimum.values, policy) > optimum.error_bound:
        policy = optimum.policy
    return Decisions(q, best_rows | mdp.to_row_mask(policy), policy)
