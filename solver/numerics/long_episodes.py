"""Policy iteration with a proven error bound, for episodes of any length that a float can hold.

The usual bound adds a rounding error for each step, so it fails once some optimal or nearly optimal
policy lasts about 1e15 steps. That is common at γ = 1: an agent on a slippery grid can avoid a
terminal state for exponentially long. Here each advantage is computed from differences of
`AnchoredValues`, and regions where waiting is free are merged.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_array

from solver.model.sparse_matrix import Floats, Indices
from solver.model.sparse_mdp import Reduction, SparseMDP
from solver.numerics.bellman import EPSILON, UNDERFLOW_MARGIN, find_greedy_policy
from solver.numerics.end_components import find_end_components
from solver.numerics.float_solver import Optimum, compute_float_spacing
from solver.numerics.linear_system import FloatPrecisionError
from solver.numerics.metastable import AnchoredSystem, AnchoredValues
from solver.numerics.reachability import build_partial_policy, extend_policy, is_proper_policy

MAX_ITERATIONS = 40
MAX_PROOF_ATTEMPTS = 8
# Each reward is moved by this many times its row's rounding error, as slack for the proof.
SLACK_RATIO = 4
# Adjacent states form a plateau if their values differ by at most this many times the slack.
PLATEAU_RATIO = 1000
# Nor may they differ by over this fraction of the largest reward, or merging could create a gain.
MAX_PLATEAU_DIFFERENCE = 1e-6


class Advantages(NamedTuple):
    """q(s,a) − v(s) for each row, and a bound on its rounding error."""

    estimates: Floats
    errors: Floats


def solve_long_episodes(mdp: SparseMDP, policy: Indices) -> Optimum:
    """Compute v* by policy iteration from the proper `policy`.

    For the final policy π, it finds l with B_π l ≥ l and u with Bu ≤ u, so l ≤ v_π ≤ v* ≤ u.

    Raises:
        FloatPrecisionError: No such proof was found.
    """
    evaluation = _iterate_policy(_Evaluation(mdp, policy, []))
    values, lower = evaluation.values.to_floats(), _prove_lower_bound(evaluation)
    reduction = _merge_plateaus(evaluation) if mdp.discount == 1 else None
    if reduction and reduction.mdp.state_count < mdp.state_count:
        merged_policy = _adapt_policy(evaluation, reduction)
        merged_evaluation = _iterate_policy(_Evaluation(reduction.mdp, merged_policy, []))
        upper = _prove_upper_bound(merged_evaluation)[reduction.state_map]
    else:
        upper = _prove_upper_bound(evaluation)
    bounds = np.array([lower, upper])
    error_bound = float(np.ptp([values, *bounds], axis=0).max()) + 4 * compute_float_spacing(bounds)
    return Optimum(values, evaluation.policy, error_bound)


@dataclass(frozen=True)
class _Evaluation:
    """The values of `policy`. `anchors` are those of a similar policy."""

    mdp: SparseMDP
    policy: Indices
    anchors: list[int]

    @cached_property
    def system(self) -> AnchoredSystem:
        mdp = self.mdp
        if mdp.discount == 1 and not is_proper_policy(mdp, self.policy):
            raise FloatPrecisionError
        transitions = mdp.in_floats.transitions.scipy[self.policy] * float(mdp.discount)
        return AnchoredSystem(transitions, _get_exit_probabilities(mdp)[self.policy], self.anchors)

    @cached_property
    def values(self) -> AnchoredValues:
        """v_π, after one step of iterative refinement."""
        values = self.system.solve(self.mdp.in_floats.rewards[self.policy])
        residuals = _compute_advantages(self.mdp, values).estimates[self.policy]
        return values + self.system.solve(residuals)

    @cached_property
    def advantages(self) -> Advantages:
        return _compute_advantages(self.mdp, self.values)

    @cached_property
    def margins(self) -> Floats:
        """The rounding error in comparing each row with the policy's row of the same state."""
        errors = self.advantages.errors
        return errors + errors[self.policy][self.mdp.row_states]

    @cached_property
    def slack(self) -> Floats:
        """The increase in each reward that lets an upper bound pass its verification."""
        # Rounding at the largest reward perturbs all values, and so would decide ties elsewhere.
        max_reward = np.abs(self.mdp.in_floats.rewards).max()
        return np.asarray(SLACK_RATIO * (self.margins + EPSILON * max_reward))

    def shift_rewards(self, shifts: Floats) -> AnchoredValues:
        """Return v_π with `shifts` added to the rewards of the rows."""
        return self.values + self.system.solve((self.advantages.estimates + shifts)[self.policy])

    def improve_policy(self, scores: Floats) -> "_Evaluation | None":
        """Switch to the rows whose `scores` are certainly higher. Return None if there are none."""
        gains = scores - scores[self.policy][self.mdp.row_states] - self.margins
        greedy_policy = find_greedy_policy(self.mdp, gains)
        if not (is_better := gains[greedy_policy] > 0).any():
            return None
        policy = np.where(is_better, greedy_policy, self.policy)
        return _Evaluation(self.mdp, policy, self.system.find_metastable_anchors())


def _iterate_policy(evaluation: _Evaluation) -> _Evaluation:
    for _ in range(MAX_ITERATIONS):
        if not (improved := evaluation.improve_policy(evaluation.advantages.estimates)):
            break
        evaluation = improved
    return evaluation


def _prove_lower_bound(evaluation: _Evaluation) -> Floats:
    """Evaluate the policy with slightly lower rewards, so that B_π l ≥ l despite rounding."""
    slack = SLACK_RATIO * evaluation.margins
    for _ in range(MAX_PROOF_ATTEMPTS):
        lower = evaluation.shift_rewards(-slack)
        estimates, errors = _compute_advantages(evaluation.mdp, lower)
        if (estimates >= errors)[evaluation.policy].all():
            return lower.to_floats()
        slack = np.maximum(slack, SLACK_RATIO * (errors + np.abs(estimates - slack)))
    raise FloatPrecisionError


def _prove_upper_bound(evaluation: _Evaluation) -> Floats:
    """Continue policy iteration with slightly higher rewards, until Bu ≤ u despite rounding."""
    slack = evaluation.slack
    for _ in range(MAX_PROOF_ATTEMPTS):
        slack = np.maximum(slack, evaluation.slack)
        upper = evaluation.shift_rewards(slack)
        estimates, errors = _compute_advantages(evaluation.mdp, upper)
        if (estimates <= -errors).all():
            return upper.to_floats()
        slack = np.maximum(slack, SLACK_RATIO * errors)
        evaluation = evaluation.improve_policy(estimates + slack) or evaluation
    raise FloatPrecisionError


def _merge_plateaus(evaluation: _Evaluation) -> Reduction:
    """Merge adjacent states of almost equal value. Each gains actions, so v* can only rise."""
    mdp, matrix = evaluation.mdp, evaluation.mdp.transitions
    rewards, sources = mdp.in_floats.rewards, mdp.row_states[matrix.rows]
    differences = np.sum(evaluation.values.subtract_values(matrix.columns, sources), axis=0)
    max_differences = np.minimum(
        PLATEAU_RATIO * evaluation.slack, MAX_PLATEAU_DIFFERENCE * np.abs(rewards).max()
    )
    is_level = np.abs(differences) <= max_differences[matrix.rows]
    is_level &= (rewards == 0)[matrix.rows]
    edges = (sources[is_level], matrix.columns[is_level])
    graph = csr_array((np.ones(len(edges[0])), edges), shape=(mdp.state_count,) * 2)
    no_states = np.zeros(mdp.state_count, dtype=bool)
    labels = csgraph.connected_components(graph)[1]
    merged = mdp.merge_states(mdp.all_rows, labels, no_states)
    # A constant satisfies Bu ≤ u on the rows of a zero-reward end component, so they are dropped.
    loops = find_end_components(merged.mdp, merged.mdp.rewards == 0)
    rows = ~mdp.to_row_mask(merged.original_rows[loops.rows])
    return mdp.merge_states(rows, loops.labels[labels], no_states)


def _adapt_policy(evaluation: _Evaluation, reduction: Reduction) -> Indices:
    """Return a proper policy of the merged MDP, made of the evaluated policy's rows."""
    merged = reduction.mdp
    rows = evaluation.mdp.to_row_mask(evaluation.policy)[reduction.original_rows]
    return extend_policy(merged, rows, build_partial_policy(merged, rows & merged.terminal_rows))


def _get_exit_probabilities(mdp: SparseMDP) -> Floats:
    return np.where(mdp.terminal_rows, 1, float(1 - mdp.discount))


def _compute_advantages(mdp: SparseMDP, values: AnchoredValues) -> Advantages:
    """Evaluate q − v as r + γ Σ p(s') (v(s') − v(s)) − exit · v(s), which cancels no level."""
    matrix, rewards = mdp.in_floats.transitions, mdp.in_floats.rewards
    weights, exit_probabilities = matrix.entries * float(mdp.discount), _get_exit_probabilities(mdp)
    entry_terms = values.subtract_values(matrix.columns, mdp.row_states[matrix.rows])
    exit_terms = np.array([values.level_differences[values.basins, 0], -values.offsets])

    def sum_rows(row_terms: Floats, entry_terms: Floats, exit_terms: Floats) -> Floats:
        totals = np.bincount(matrix.rows, weights * entry_terms.sum(axis=0), matrix.height)
        exit_totals = exit_probabilities * exit_terms.sum(axis=0)[mdp.row_states]
        return np.asarray(row_terms + totals + exit_totals)

    magnitudes = sum_rows(np.abs(rewards), np.abs(entry_terms), np.abs(exit_terms))
    # As in `bound_rounding_error`, with twice the margin for the further operations.
    errors = (matrix.row_lengths + 8) * EPSILON * magnitudes + UNDERFLOW_MARGIN + mdp.reward_error
    return Advantages(sum_rows(rewards, entry_terms, exit_terms), errors)
