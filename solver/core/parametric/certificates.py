"""Certifies the optimal actions at one point for an interval around it.

A certificate is a list of polynomials, its guards. The optimal actions are the same on any interval
on which no guard has a root, provided that the same transitions have positive probability.

For γ < 1 the guards are the advantages q(s,a) − v(s) of an optimal policy, since it is optimal as
long as none is positive (Smallwood, Optimum policy regions for Markov processes with discounting,
1966). At γ = 1 that argument covers the finite values, and further guards keep the sign of the
best and the worst gain in each end component, which decide where values are finite.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from flint import fmpq_poly

from solver.core.parametric.polynomial_systems import (
    PolynomialRow,
    compute_advantage,
    solve_univariate,
)
from solver.model.sparse_matrix import Mask
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.end_components import find_end_components
from solver.numerics.policy_iteration import ImproperPolicyError, run_policy_iteration
from solver.numerics.solution import Solution


def generate_guards(
    mdp: SparseMDP, solution: Solution, rows: Sequence[PolynomialRow]
) -> Iterator[fmpq_poly]:
    """Yield the guards of the exact `solution` of `mdp`, which is `rows` at one point."""
    policy_rows = mdp.to_row_mask(solution.decisions.policy)
    if mdp.discount < 1:
        yield from _generate_policy_guards(mdp, rows, policy_rows, np.ones_like(policy_rows))
        return
    nonfinite = solution.values.nonfinite
    finite_rows = (nonfinite == 0)[mdp.row_states] & (solution.decisions.q.nonfinite == 0)
    # A finite optimal policy that never ends stays in a loop without rewards, which is worth 0.
    policy_rows &= finite_rows & ~find_end_components(mdp, policy_rows).rows
    may_stop = mdp.to_state_mask(finite_rows & find_end_components(mdp, mdp.rewards == 0).rows)
    yield from _generate_policy_guards(mdp, rows, policy_rows, finite_rows, may_stop)

    components = find_end_components(mdp, np.ones_like(policy_rows))
    yield from (rows[row].reward for row in np.flatnonzero(components.rows).tolist())
    labels = np.where(components.rows, components.labels[mdp.row_states], -1)
    # The worst gain only distinguishes -inf from undefined.
    signs = (1,) if (nonfinite >= 0).all() else (1, -1)
    for label in np.intersect1d(labels[mdp.rewards > 0], labels[mdp.rewards < 0]):
        for sign in signs if label >= 0 else ():
            yield from _generate_gain_guards(
                mdp.with_rewards(sign * mdp.rewards), rows, labels == label
            )


def _generate_policy_guards(
    mdp: SparseMDP,
    rows: Sequence[PolynomialRow],
    policy_rows: Mask,
    compared_rows: Mask,
    may_stop: Mask | None = None,
) -> Iterator[fmpq_poly]:
    """Yield the advantages of `compared_rows`, and of stopping, under `policy_rows`."""
    states = mdp.row_states.tolist()
    values = solve_univariate(
        {states[row]: rows[row] for row in np.flatnonzero(policy_rows).tolist()}
    )
    for row in np.flatnonzero(compared_rows & ~policy_rows).tolist():
        yield compute_advantage(rows[row], states[row], values)
    if may_stop is not None:
        yield from (entry for state, entry in values.numerators.items() if may_stop[state])


def _generate_gain_guards(
    mdp: SparseMDP, rows: Sequence[PolynomialRow], component_rows: Mask
) -> Iterator[fmpq_poly]:
    """Yield guards for whether the end component `component_rows` has a positive-gain cycle.

    If stopping is allowed everywhere, policy iteration finds either such a cycle or an optimal
    policy, whose advantages exclude one. The sign of the rewards in `rows` moves no root.
    """
    reduction = mdp.restrict_to_rows(component_rows, may_stop=True)
    try:
        policy = run_policy_iteration(reduction.mdp, reduction.mdp.first_row[:-1]).policy
    except ImproperPolicyError as error:
        cycle_rows = mdp.to_row_mask(reduction.original_rows[error.rows])
        yield _compute_cycle_reward(mdp, rows, cycle_rows)
        return
    policy_rows = mdp.to_row_mask(reduction.original_rows[policy])
    may_stop = mdp.to_state_mask(component_rows)
    yield from _generate_policy_guards(mdp, rows, policy_rows, component_rows, may_stop)


def _compute_cycle_reward(
    mdp: SparseMDP, rows: Sequence[PolynomialRow], recurrent_rows: Mask
) -> fmpq_poly:
    """Return the numerator of the reward between two visits to one recurrent state."""
    labels = find_end_components(mdp, recurrent_rows).labels[mdp.row_states]
    first_row = int(np.argmax(recurrent_rows))
    first_row, *other_rows = np.flatnonzero(recurrent_rows & (labels == labels[first_row])).tolist()
    values = solve_univariate({int(mdp.row_states[row]): rows[row] for row in other_rows})
    reward: fmpq_poly = compute_advantage(rows[first_row], int(mdp.row_states[first_row]), values)
    return reward
