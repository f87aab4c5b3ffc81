"""Multichain policy iteration, to a policy with the best gain and, among those, the best bias.

An action is compared with the current one by three tests, each of which breaks the ties of the
one before:

    Σ p g(s')        r + Σ p h(s')        Σ p w(s')

where w is the bias under the rewards −h. They compare the leading terms of the discounted q as γ
nears 1, so a switch is a strict improvement at every γ near enough to 1, and no policy repeats.
When no action improves, the policy is bias-optimal (Puterman, Markov Decision Processes,
sections 9.2 and 10.3).
"""

from dataclasses import dataclass

import numpy as np

from solver.methods.average_reward.error_bounds import BoundedChainEvaluator, GainAndBias
from solver.model.sparse_matrix import Indices, Mask, Numbers
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import bound_rounding_error, compute_action_values, find_greedy_policy
from solver.numerics.end_components import find_end_components
from solver.numerics.linear_system import FloatPrecisionError

# Only rounding error can make the iteration cycle or exceed this count.
MAX_FLOAT_POLICIES = 300


@dataclass(frozen=True)
class PolicyAssessment:
    """A policy with its gain and bias, and the result of one improvement step.

    `ties` are the rows that equal the policy in the first two tests. `bias_losing_rows` are the
    ties that reduce the bias if they are recurrent. In floats a tie may have a small positive
    advantage, and `slack` bounds the accumulated effect of those advantages.
    """

    policy: Indices
    solution: GainAndBias
    improved_policy: Indices
    ties: Mask
    bias_losing_rows: Mask
    slack: float
    is_proper: bool

    @property
    def error_bound(self) -> float:
        return max(self.solution.gain_error, self.solution.bias_error) + self.slack


def find_bias_optimal_policy(
    mdp: SparseMDP, policy: Indices, exact_mdp: SparseMDP | None = None
) -> PolicyAssessment:
    """Improve `policy` until it is stable. Floats are refined against `exact_mdp`, if given."""
    policy_hashes: set[int] = set()
    while not np.array_equal(
        (assessment := _assess_policy(mdp, policy, exact_mdp)).improved_policy, policy
    ):
        policy_hashes.add(hash(policy.tobytes()))
        policy = assessment.improved_policy
        is_cycling = (
            hash(policy.tobytes()) in policy_hashes or len(policy_hashes) > MAX_FLOAT_POLICIES
        )
        if is_cycling and not mdp.exact:
            raise FloatPrecisionError
    return assessment


def _assess_policy(
    mdp: SparseMDP, policy: Indices, exact_mdp: SparseMDP | None
) -> PolicyAssessment:
    evaluator = BoundedChainEvaluator(mdp.apply_deterministic_policy(policy))
    solution = evaluator.evaluate_rewards(evaluator.chain.rewards, mdp.reward_error)
    if exact_mdp:
        solution = evaluator.refine_solution(solution, exact_mdp.apply_deterministic_policy(policy))

    zero_reward_mdp, all_rows = mdp.with_rewards(mdp.rewards * 0), np.ones_like(mdp.terminal_rows)
    gain_test = _ImprovementTest(
        zero_reward_mdp, solution.gain, solution.gain_error, policy, all_rows
    )
    bias_test = _ImprovementTest(mdp, solution.bias, solution.bias_error, policy, gain_test.ties)
    improved_policy, bias_losing_rows = (
        gain_test.improve_policy(bias_test.improve_policy(policy)),
        ~all_rows,
    )
    slack = 2 * evaluator.hitting_time_bound * max(gain_test.slack, bias_test.slack)
    if np.array_equal(improved_policy, policy):
        # A tie can change the bias only by forming another recurrent class.
        cycle_rows = find_end_components(mdp, bias_test.ties).rows
        if (cycle_rows & ~mdp.to_row_mask(policy)).any():
            second_order = evaluator.evaluate_rewards(-solution.bias, solution.bias_error)
            second_order_test = _ImprovementTest(
                zero_reward_mdp, second_order.bias, second_order.bias_error, policy, cycle_rows
            )
            improved_policy, bias_losing_rows = (
                second_order_test.improve_policy(policy),
                cycle_rows & ~second_order_test.ties,
            )
            slack += second_order_test.slack
    return PolicyAssessment(
        policy,
        solution,
        improved_policy,
        bias_test.ties,
        bias_losing_rows,
        slack,
        not evaluator.recurrent.any(),
    )


class _ImprovementTest:
    """The advantages of `rows` over `policy`, under `values` that are accurate to `error`."""

    def __init__(
        self, mdp: SparseMDP, values: Numbers, error: float, policy: Indices, rows: Mask
    ) -> None:
        q, rounding_error = compute_action_values(mdp, values), bound_rounding_error(mdp, values)
        margin = rounding_error + rounding_error[policy][mdp.row_states] + 2 * error
        self.mdp = mdp
        self.advantages: Numbers = q - q[policy][mdp.row_states]
        self.ties: Mask = rows & (abs(self.advantages) <= margin)
        self.improving_rows: Mask = rows & (self.advantages > margin)
        self.slack = float(self.advantages[self.ties].max(initial=0))

    def improve_policy(self, policy: Indices) -> Indices:
        """Return `policy`, with the best improving row in each state that has one."""
        mdp = self.mdp
        best_rows = find_greedy_policy(
            mdp, np.where(self.improving_rows, self.advantages, self.advantages * 0)
        )
        return np.where(mdp.to_state_mask(self.improving_rows), best_rows, policy)
