"""Textbook policy iteration from any stochastic policy, on the unreduced model.

A state switches to a greedy action only for a strict improvement, so each policy is better than the
previous one. Two things differ at γ = 1. A switch may close a positive-gain cycle, where the values
are then infinite. And an action in a zero-reward cycle never shows an improvement, because its q
equals the state's value: when no greedy switch exists, states with negative values therefore switch
into such cycles.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from solver.model.sparse_matrix import Indices, Mask, Numbers, zeros_like
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import bound_rounding_error, find_best_rows, maximize_by_state
from solver.numerics.end_components import find_end_components
from solver.numerics.reachability import (
    UNASSIGNED,
    compute_distances_to,
    extend_policy,
    find_almost_sure_set,
)
from solver.numerics.solution import ExtendedValues, Solution, compute_extended_q

Solver = Callable[[SparseMDP], Solution]


@dataclass(frozen=True)
class PolicyStage:
    """A policy's `weights`, its exact values, and the `improved` weights."""

    weights: Numbers
    values: ExtendedValues
    q: ExtendedValues
    improved: Numbers
    switched: Mask
    # True if no greedy switch existed, and the switches enter zero-reward cycles.
    enters_zero_reward_loop: bool


def iterate_policies(mdp: SparseMDP, weights: Numbers, solve: Solver) -> Iterator[PolicyStage]:
    """Yield each policy from `weights` on, ending with one that cannot be improved."""
    while True:
        solution = solve(mdp.apply_stochastic_policy(weights))
        values, q = solution.values, compute_extended_q(mdp, solution.values)
        tolerance: Numbers | float = 0
        if not values.exact:
            tolerance = 2 * (
                solution.error_bound + bound_rounding_error(mdp.in_floats, values.finite).max()
            )
        rows = _find_improving_rows(mdp, values, q, tolerance)
        enters_zero_reward_loop = mdp.discount == 1 and not rows.any()
        if enters_zero_reward_loop:
            is_negative = (_to_sort_keys(values) < -tolerance)[mdp.row_states]
            rows = find_end_components(mdp, (mdp.rewards == 0) & is_negative).rows
        switched = mdp.to_state_mask(rows)
        improved = _switch_actions(mdp, weights, switched, mdp.find_first_rows(rows))
        yield PolicyStage(
            weights, values, q, improved, switched, enters_zero_reward_loop and bool(switched.any())
        )
        if not switched.any():
            return
        weights = improved


def build_proper_start(mdp: SparseMDP, weights: Numbers, solve: Solver) -> Numbers:
    """Return `weights`, redirected to a terminal from the states where it is improper.

    Where no policy terminates, `weights` is kept if its value is finite, and is otherwise replaced
    by an optimal policy.
    """
    support, terminal = weights.astype(bool), mdp.to_state_mask(mdp.terminal_rows)
    cannot_terminate = np.isinf(compute_distances_to(mdp, support, terminal))
    terminates = np.isinf(compute_distances_to(mdp, support, cannot_terminate))
    can_terminate, safe_rows = find_almost_sure_set(mdp, terminal)
    proper_policy = extend_policy(
        mdp, safe_rows, np.where(terminates, mdp.find_first_rows(support), UNASSIGNED)
    )
    weights = _switch_actions(mdp, weights, can_terminate & ~terminates, proper_policy)
    if can_terminate.all():
        return weights
    unbounded = solve(mdp.apply_stochastic_policy(weights)).values.nonfinite != 0
    return _switch_actions(mdp, weights, unbounded, solve(mdp).decisions.policy)


def _find_improving_rows(
    mdp: SparseMDP, values: ExtendedValues, q: ExtendedValues, tolerance: Numbers | float
) -> Mask:
    """Return the greedy rows of the states whose best q exceeds `values` + `tolerance`."""
    keys = _to_sort_keys(q)
    is_improvable: Mask = maximize_by_state(mdp, keys) > _to_sort_keys(values) + tolerance
    # A row within `tolerance` / 2 of the best is still an improvement.
    return (
        find_best_rows(mdp, keys, tolerance / 2 if tolerance else 0) & is_improvable[mdp.row_states]
    )


def _to_sort_keys(values: ExtendedValues) -> Numbers:
    """Return finite numbers ordered as `values` is, with undefined values lowest."""
    sentinel = 10**330 if values.exact else np.finfo(float).max / 2
    keys = values.finite.copy()
    keys[values.nonfinite != 0] = -sentinel
    keys[values.nonfinite > 0] = sentinel
    return keys


def _switch_actions(mdp: SparseMDP, weights: Numbers, states: Mask, policy: Indices) -> Numbers:
    """Return `weights` with `states` deterministically taking their row of `policy`."""
    switched = np.where(states[mdp.row_states], zeros_like(weights, len(weights)), weights)
    switched[policy[states]] += 1
    return switched
