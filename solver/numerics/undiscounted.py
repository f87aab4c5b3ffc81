"""Optimal values at γ = 1: expected total rewards, which may be infinite or undefined.

1. Collapse each zero-reward end component into one state, with a terminal row of reward 0.
   Transitions within it have no reward, so its states have equal values.
2. Classify the values that are not finite.
3. Solve the finite part as a stochastic shortest path problem. If it is too large for fractions,
   first collapse the end components whose rewards cancel (`zero_gain`).
4. Select optimal actions that attain the values, since a greedy policy may be improper.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from solver.model.sparse_matrix import Indices, Mask, Numbers, zeros_like
from solver.model.sparse_mdp import STOP_ROW, Reduction, SparseMDP
from solver.numerics.end_components import EndComponents, find_end_components
from solver.numerics.float_solver import Optimum, compute_float_spacing
from solver.numerics.precision import compute_optimum, is_exact_solve_feasible
from solver.numerics.reachability import build_partial_policy, extend_policy, fill_policy
from solver.numerics.solution import (
    Decisions,
    ExtendedValues,
    Loops,
    Solution,
    compute_extended_q,
    find_optimal_rows,
)
from solver.numerics.value_classification import ValueClassification, classify_states
from solver.numerics.zero_gain import ZeroGainComponents

Optimiser = Callable[[SparseMDP, float], Optimum]


@dataclass(frozen=True)
class FinitePart:
    """The collapsed MDP's values, 0 where not finite, and rows whose proper policies earn them."""

    values: Numbers
    policy_rows: Mask
    error_bound: float


def solve_undiscounted(
    mdp: SparseMDP, tolerance: float, optimise: Optimiser = compute_optimum
) -> Solution:
    """Maximise the expected total reward of `mdp`, exactly or to `tolerance`.

    `optimise` solves the finite part, and defines whether `tolerance` is absolute or relative.

    Returns:
        The solution. If a value is not finite, its `loops` are the recurrent classes responsible.
    """
    zero_components = find_end_components(mdp, mdp.rewards == 0)
    reduction = mdp.merge_states(
        ~zero_components.rows,
        zero_components.labels,
        may_stop=mdp.to_state_mask(zero_components.rows) & (not mdp.must_terminate),
    )
    classification = classify_states(reduction.mdp)
    finite_part = _solve_finite_part(reduction.mdp, classification, tolerance, optimise)
    values = ExtendedValues(
        finite_part.values[reduction.state_map], classification.nonfinite[reduction.state_map]
    )
    decide = partial(
        _compute_decisions, mdp, values, zero_components, reduction, classification, finite_part
    )
    if not values.nonfinite.any():
        return Solution(values, finite_part.error_bound, partial(_take_decisions, decide))
    decisions, loops = decide()
    return Solution(values, finite_part.error_bound, partial(Decisions, *decisions), loops)


def _take_decisions(decide: Callable[[], tuple[Decisions, tuple[Loops, ...]]]) -> Decisions:
    """Unlike a lambda, this leaves the solution picklable."""
    return decide()[0]


def _compute_decisions(
    mdp: SparseMDP,
    values: ExtendedValues,
    zero_components: EndComponents,
    reduction: Reduction,
    classification: ValueClassification,
    finite_part: FinitePart,
) -> tuple[Decisions, tuple[Loops, ...]]:
    """Return the decisions that attain `values`, and the loops that make any of them not finite."""
    q = compute_extended_q(mdp, values)

    def to_original_rows(rows: Mask) -> Mask:
        return mdp.to_row_mask(reduction.original_rows[rows])

    finite = (values.nonfinite == 0)[mdp.row_states]
    tied_rows = finite & find_optimal_rows(mdp, values, q, finite_part.error_bound)
    # An action from a state of value inf is optimal only if its q is inf too.
    unbounded = (values.nonfinite == np.inf)[mdp.row_states]
    best_rows = tied_rows | ~finite & (
        to_original_rows(classification.viable_rows) | zero_components.rows
    ) & (~unbounded | (q.nonfinite > 0))

    # In floats an apparent tie may be suboptimal, and the bound covers only the computed policy.
    candidate_rows = (
        tied_rows
        if values.exact
        else to_original_rows(finite_part.policy_rows) | (zero_components.rows & finite)
    )
    best_rows |= candidate_rows
    should_stay = (
        values.finite == 0
        if values.exact
        else _find_stopping_states(reduction, finite_part.policy_rows)
    )
    stopping_rows = zero_components.rows & (not mdp.must_terminate)
    policy = _build_terminating_policy(
        mdp, candidate_rows, stopping_rows & finite & should_stay[mdp.row_states]
    )
    if not values.nonfinite.any():
        return Decisions(q, best_rows, policy), ()

    positive_gain_policy = _build_cycle_policy(
        mdp, zero_components, to_original_rows(classification.positive_gain_rows)
    )
    negative_gain_policy = _build_cycle_policy(
        mdp, zero_components, to_original_rows(classification.negative_gain_rows)
    )
    policy = extend_policy(
        mdp, best_rows & (q.nonfinite < 0), fill_policy(policy, negative_gain_policy)
    )
    policy = fill_policy(policy, extend_policy(mdp, best_rows & unbounded, positive_gain_policy))
    loops = (
        _find_loops(mdp, mdp.to_row_mask(positive_gain_policy), gain_sign=1),
        _find_loops(mdp, mdp.to_row_mask(negative_gain_policy), gain_sign=-1),
        _find_loops(mdp, to_original_rows(classification.oscillating_rows), gain_sign=0),
    )
    policy = fill_policy(policy, mdp.find_first_rows(best_rows))
    return Decisions(q, best_rows, policy), loops


def _solve_finite_part(
    mdp: SparseMDP, classification: ValueClassification, tolerance: float, optimise: Optimiser
) -> FinitePart:
    finite = classification.nonfinite == 0
    rows = classification.viable_rows & finite[mdp.row_states]
    if not finite.any():
        return FinitePart(zeros_like(mdp.rewards, mdp.state_count), rows, 0.0)
    restriction, zero_gain = mdp.restrict_to_rows(rows), classification.zero_gain
    if zero_gain and (zero_gain.rows & rows).any() and not is_exact_solve_feasible(restriction.mdp):
        return _solve_collapsed_part(mdp, rows, zero_gain, tolerance)
    optimum = optimise(restriction.mdp, tolerance)
    values = zeros_like(optimum.values, mdp.state_count)
    values[finite] = optimum.values
    return FinitePart(
        values, mdp.to_row_mask(restriction.original_rows[optimum.policy]), optimum.error_bound
    )


def _solve_collapsed_part(
    mdp: SparseMDP, rows: Mask, zero_gain: ZeroGainComponents, tolerance: float
) -> FinitePart:
    """Solve `mdp` on `rows` with `zero_gain` collapsed, and add its potential back."""
    reduction = zero_gain.collapse_components(mdp, rows)
    optimum = compute_optimum(reduction.mdp, tolerance / 2)
    is_exact = optimum.values.dtype == object
    potential = zero_gain.potential if is_exact else zero_gain.potential.astype(float)
    values = np.where(
        reduction.state_map >= 0,
        optimum.values[reduction.state_map] + potential,
        zeros_like(potential, 1),
    )
    rounding_error = 0.0 if is_exact else sum(map(compute_float_spacing, (values, potential)))
    # Any route across a component to its exit row has the same expected reward.
    policy_rows = mdp.to_row_mask(reduction.original_rows[optimum.policy]) | (zero_gain.rows & rows)
    return FinitePart(values, policy_rows, optimum.error_bound + rounding_error)


def _find_stopping_states(reduction: Reduction, policy_rows: Mask) -> Mask:
    """Return the original states whose collapsed component terminates under `policy_rows`."""
    stopping_rows = policy_rows & (reduction.original_rows == STOP_ROW)
    return reduction.mdp.to_state_mask(stopping_rows)[reduction.state_map]


def _build_terminating_policy(mdp: SparseMDP, candidate_rows: Mask, staying_rows: Mask) -> Indices:
    """Build a policy from `candidate_rows` that reaches a terminal row, or else `staying_rows`."""
    policy = extend_policy(mdp, candidate_rows, build_partial_policy(mdp, mdp.terminal_rows))
    return extend_policy(
        mdp, candidate_rows, fill_policy(policy, build_partial_policy(mdp, staying_rows))
    )


def _build_cycle_policy(
    mdp: SparseMDP, zero_components: EndComponents, cycle_rows: Mask
) -> Indices:
    """Return a partial policy that takes `cycle_rows` and crosses zero components to them."""
    return extend_policy(mdp, zero_components.rows, build_partial_policy(mdp, cycle_rows))


def _find_loops(mdp: SparseMDP, rows: Mask, gain_sign: int) -> Loops:
    components = find_end_components(mdp, rows)
    return Loops(gain_sign, mdp.to_state_mask(components.rows), components.labels)
