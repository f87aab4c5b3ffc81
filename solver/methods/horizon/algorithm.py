"""Backward induction: the optimal values with N decisions remaining.

    v_N(s) = g(s), the final reward
    v_t(s) = max_a [ r(s,a) + γ Σ p(s'|s,a) v_{t+1}(s') ]    for t = N − 1, ..., 0

Taking a maximizing action at each stage t is optimal, at any γ (Puterman, Markov Decision
Processes, section 4.5).
"""

from collections.abc import Iterator
from dataclasses import dataclass

from solver.model.sparse_matrix import Mask, Numbers
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import (
    EPSILON,
    bound_rounding_error,
    compute_action_values,
    find_best_rows,
    maximize_by_state,
)


@dataclass(frozen=True)
class Stage:
    """v_t and q_t, both within `error_bound`, and every row that may be optimal."""

    values: Numbers
    q: Numbers
    best_rows: Mask
    error_bound: float


def iterate_stages_backwards(mdp: SparseMDP, final_rewards: Numbers) -> Iterator[Stage]:
    """Yield stages N − 1, N − 2, ... indefinitely, from v_N = `final_rewards`."""
    values = final_rewards
    error = 0 if mdp.exact else EPSILON * float(abs(values).max())
    while True:
        q = compute_action_values(mdp, values)
        if not mdp.exact:
            error = mdp.discount * error + float(bound_rounding_error(mdp, values).max())
        values = maximize_by_state(mdp, q)
        yield Stage(values, q, find_best_rows(mdp, q, 2 * error), error)
