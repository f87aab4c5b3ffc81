"""Optimal total rewards with a relative error bound in every state, for rewards of one sign.

An absolute bound says nothing about a probability of 1e-30. Here policy iteration compares actions
relative to each state's own value, and the bound is verified state by state. A model that is too
ill-conditioned for that goes to the solver for long episodes, and then to fractions.

The MDP must have γ = 1, a proper policy, and no cycle whose rewards are all 0 or all positive.
"""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from flint import fmpq

from solver.diagnostics import TooLargeError
from solver.model.sparse_matrix import Floats, Indices, to_fractions
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import (
    EPSILON,
    UNDERFLOW_MARGIN,
    bound_rounding_error,
    compute_action_values,
    compute_advantages,
    maximize_by_state,
)
from solver.numerics.block_system import BlockSystem
from solver.numerics.error_bound import SAFETY_FACTOR
from solver.numerics.float_solver import Optimum, find_starting_policy
from solver.numerics.linear_system import FloatPrecisionError, estimate_factorisation_work
from solver.numerics.long_episodes import solve_long_episodes
from solver.numerics.policy_iteration import build_initial_policy, run_policy_iteration
from solver.numerics.precision import (
    MAX_FALLBACK_STATES,
    compute_optimum,
    is_exact_solve_feasible,
)
from solver.numerics.reachability import build_adjacency_matrix

# Smaller values are near underflow, so the bound on them is absolute.
MIN_MAGNITUDE = 1e-270
# A smaller relative gain may be the rounding error of the evaluation.
MIN_RELATIVE_GAIN = 1e-13
# Each sweep before an improvement carries a gain one step further, at a fraction of a solve's cost.
LOOKAHEAD_SWEEPS = 12
MAX_ITERATIONS = 2000
# Beyond MAX_FALLBACK_STATES, fractions need a banded matrix, and values of limited total length.
MAX_EXACT_WORK_PER_STATE = 8**2
MAX_EXACT_TOTAL_BITS = 400_000_000


class _Evaluation(NamedTuple):
    """The `values` of `policy`, and its factorised `system`, which other rewards can reuse."""

    policy: Indices
    values: Floats
    system: BlockSystem


def compute_relative_optimum(mdp: SparseMDP, tolerance: float) -> Optimum:
    """Compute v* and an optimal policy, with an error of at most `tolerance` · |v*(s)| in each s.

    If the rewards have both signs they may cancel, and `tolerance` is absolute.

    Raises:
        TooLargeError: Floats miss `tolerance`, and the model is too large for fractions.
    """
    rewards = mdp.in_floats.rewards
    if is_exact_solve_feasible(mdp) or rewards.min() < 0 < rewards.max() or mdp.reward_error:
        return compute_optimum(mdp, tolerance)
    with suppress(FloatPrecisionError), np.errstate(all="ignore"):
        optimum = _iterate_policies(mdp.in_floats, _evaluate_policy(mdp, build_initial_policy(mdp)))
        errors = _bound_errors(mdp.in_floats, optimum)
        if (errors <= tolerance * np.abs(optimum.values) + MIN_MAGNITUDE).all():
            return Optimum(optimum.values, optimum.policy, float(errors.max()))
    with suppress(FloatPrecisionError):
        # Its bound is absolute, so it must suffice for the smallest value.
        anchored = solve_long_episodes(mdp, find_starting_policy(mdp))
        magnitudes = np.abs(anchored.values[~mdp.to_state_mask(mdp.terminal_rows)])
        if anchored.error_bound <= tolerance * magnitudes.min(initial=np.inf):
            return anchored
    return compute_exact_optimum(mdp, tolerance)


def compute_exact_optimum(mdp: SparseMDP, _tolerance: float) -> Optimum:
    """Run policy iteration in fractions. For an `mdp` of floats, the result is rounded to floats.

    Raises:
        TooLargeError: The model is too large for fractions.
    """
    _check_exact_size(mdp, entry_bits=1)
    exact_mdp = mdp if mdp.exact else _convert_to_fractions(mdp)
    _check_exact_size(mdp, max(entry.height_bits() for entry in exact_mdp.transitions.entries))
    optimum = run_policy_iteration(exact_mdp, build_initial_policy(mdp))
    if mdp.exact:
        return Optimum(optimum.values, optimum.policy, 0.0)
    try:
        values = optimum.values.astype(float)
    except OverflowError:
        raise TooLargeError.from_message("Some values exceed 1e308, the largest float.") from None
    # Each value is a ratio of sums of products with one probability for each state (the Markov
    # chain tree theorem), so the relative errors of the rounded probabilities only add up.
    relative_error = 2 * mdp.state_count * (mdp.transitions.max_row_length + 8) * EPSILON
    return Optimum(values, optimum.policy, relative_error * float(np.abs(values).max()))


def _check_exact_size(mdp: SparseMDP, entry_bits: int) -> None:
    state_count = mdp.state_count
    if state_count <= MAX_FALLBACK_STATES:
        return
    graph = build_adjacency_matrix(mdp, mdp.all_rows)
    # Elimination leaves a state with many predecessors, such as a restart, until last.
    is_local = np.bincount(graph.indices, minlength=state_count) <= MAX_EXACT_WORK_PER_STATE
    if (
        state_count**2 * entry_bits > MAX_EXACT_TOTAL_BITS
        or np.count_nonzero(~is_local) > MAX_EXACT_WORK_PER_STATE
        or estimate_factorisation_work(graph[is_local][:, is_local])
        > MAX_EXACT_WORK_PER_STATE * state_count
    ):
        raise TooLargeError.from_message(
            "The values cannot be computed to six significant digits in float64, because the "
            f"expected number of steps is too large, and {state_count:,} states with this many "
            "transitions are too many for exact fractions."
        )


def _convert_to_fractions(mdp: SparseMDP) -> SparseMDP:
    """Convert the floats exactly, and scale each row to sum to 1: any leak would be amplified."""
    matrix = replace(mdp.transitions, entries=to_fractions(mdp.transitions.entries))
    sums = matrix @ to_fractions(np.ones(mdp.state_count))
    transitions = replace(matrix, entries=matrix.entries / sums[matrix.rows])
    return SparseMDP(mdp.first_row, transitions, to_fractions(mdp.rewards), fmpq(1))


def _evaluate_policy(mdp: SparseMDP, policy: Indices) -> _Evaluation:
    chain = mdp.in_floats.apply_deterministic_policy(policy)
    system = BlockSystem(chain.transitions)
    return _Evaluation(policy, system.solve(chain.rewards), system)


def _iterate_policies(
    mdp: SparseMDP, current: _Evaluation, min_gains: Floats | float = 0.0
) -> _Evaluation:
    """Improve `current` until no state gains over its `min_gains` plus the rounding error."""
    for _ in range(MAX_ITERATIONS):
        if np.array_equal(
            _improve_policy(mdp, current.policy, current.values, min_gains), current.policy
        ):
            break
        values = current.values
        for _ in range(LOOKAHEAD_SWEEPS):
            values = maximize_by_state(mdp, compute_action_values(mdp, values))
        policy = _improve_policy(mdp, current.policy, values, min_gains)
        if np.array_equal(policy, current.policy):
            policy = _improve_policy(mdp, policy, current.values, min_gains)
        improved = _evaluate_policy(mdp, policy)
        gains = (improved.values - current.values) / (np.abs(current.values) + MIN_MAGNITUDE)
        if not gains.max() > -gains.min():
            break  # The improvement was rounding error, which could cycle forever.
        current = improved
    return current


def _improve_policy(
    mdp: SparseMDP, policy: Indices, values: Floats, min_gains: Floats | float
) -> Indices:
    q = compute_action_values(mdp, values)
    max_q = maximize_by_state(mdp, q)
    is_improved = max_q - q[policy] > min_gains + MIN_RELATIVE_GAIN * np.abs(max_q)
    if not is_improved.any():
        return policy
    return np.where(is_improved, mdp.find_first_rows(q == max_q[mdp.row_states]), policy)


def _bound_errors(mdp: SparseMDP, optimum: _Evaluation) -> Floats:
    """Bound each state's distance from `optimum.values` to both v* and its policy's values.

    The errors are the values of the MDP whose rewards are the advantages. Any w ≥ 0 with Bw < w in
    that MDP bounds them, and proves the policy proper. Each state's slack is proportional to its
    own value, which keeps w relative.

    Raises:
        FloatPrecisionError: No such w was found.
    """
    policy, values, system = optimum
    advantages = compute_advantages(mdp, values)
    advantages[policy] = np.abs(advantages[policy])
    residuals = advantages + bound_rounding_error(mdp, values)
    # Tied actions differ by noise, and a larger slack stops the search for the longest path sooner.
    slack = residuals[policy] + EPSILON * np.abs(values) + 4 * UNDERFLOW_MARGIN
    error_mdp = mdp.with_rewards(residuals + slack[mdp.row_states])
    start = _Evaluation(policy, system.solve(error_mdp.rewards[policy]), system)
    errors = _iterate_policies(error_mdp, start, slack / 2).values
    error_mdp = mdp.with_rewards(residuals)
    excess = compute_advantages(error_mdp, errors) + bound_rounding_error(error_mdp, errors)
    if not ((excess <= 0).all() and (errors >= 0).all()):
        raise FloatPrecisionError
    return SAFETY_FACTOR * errors
