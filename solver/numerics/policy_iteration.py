"""Policy iteration: alternate exact policy evaluation and greedy improvement.

Switching only on a strict improvement makes the values increase monotonically, so it terminates
at an optimal policy (Puterman, Markov Decision Processes, section 6.4). At γ = 1 the initial
policy must be proper. A switch can then create a cycle only if that cycle has positive gain.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from solver.model.sparse_matrix import Indices, Mask, Numbers
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import bound_rounding_error, compute_action_values, find_greedy_policy
from solver.numerics.end_components import find_end_components
from solver.numerics.linear_system import FloatPrecisionError, solve_reward_process
from solver.numerics.reachability import (
    UNASSIGNED,
    build_partial_policy,
    compute_distances_to,
    extend_policy,
    fill_policy,
    is_proper_policy,
)

# Most models converge within this many iterations, and need no `_extend_switches`.
PLAIN_ITERATIONS = 5
MIN_RADIUS = 2


@dataclass(frozen=True)
class EvaluatedPolicy:
    """A deterministic policy with its values, and the q of every row under them."""

    policy: Indices
    values: Numbers
    q: Numbers


class ImproperPolicyError(ArithmeticError):
    """An improved policy does not terminate. `rows` is the mask of its recurrent rows."""

    def __init__(self, rows: Mask) -> None:
        super().__init__()
        self.rows = rows


def run_policy_iteration(mdp: SparseMDP, policy: Indices) -> EvaluatedPolicy:
    """Improve `policy` until it is optimal.

    Raises:
        ImproperPolicyError: At γ = 1, an improvement created a positive-gain cycle.
        FloatPrecisionError: An evaluation failed in floats.
    """
    current, radius, iteration_count = _evaluate_policy(mdp, policy), MIN_RADIUS, 0
    while not np.array_equal(policy := improve_policy(mdp, current), current.policy):
        improved = _evaluate_policy(mdp, policy)
        iteration_count += 1
        if not mdp.exact:
            if improved.values.sum() <= current.values.sum():
                break  # The improvement was rounding error, which could cycle forever.
            if iteration_count > PLAIN_ITERATIONS:
                with suppress(ImproperPolicyError, FloatPrecisionError):
                    improved, radius = _extend_switches(
                        mdp, improved, policy != current.policy, radius
                    )
        current = improved
    return current


def _evaluate_policy(mdp: SparseMDP, policy: Indices) -> EvaluatedPolicy:
    if mdp.discount == 1 and not is_proper_policy(mdp, policy):
        raise ImproperPolicyError(find_end_components(mdp, mdp.to_row_mask(policy)).rows)
    values = solve_reward_process(mdp.apply_deterministic_policy(policy))
    return EvaluatedPolicy(policy, values, compute_action_values(mdp, values))


def _extend_switches(
    mdp: SparseMDP, current: EvaluatedPolicy, switched_states: Mask, radius: int
) -> tuple[EvaluatedPolicy, int]:
    """Try to lead states within `radius` steps to `switched_states`. Also return the next radius.

    A state that never reaches `switched_states` gets their gain at one transition per iteration.
    Taking each state's row from the better of two policies is at least as good as both (Chang,
    Givan and Chong, Parallel rollout, 2004), so the trial can only help. The radius doubles while
    it does, which crosses a path of n states in about log n iterations.
    """
    policy_rows = mdp.to_row_mask(current.policy)
    affected_states = np.isfinite(compute_distances_to(mdp, policy_rows, switched_states))
    distances = compute_distances_to(mdp, mdp.all_rows, affected_states)
    partial_policy = extend_policy(
        mdp,
        (distances <= radius)[mdp.row_states],
        np.where(affected_states, current.policy, UNASSIGNED),
    )
    trial_policy = fill_policy(partial_policy, current.policy)
    if np.array_equal(trial_policy, current.policy):
        return current, radius
    trial = _evaluate_policy(mdp, trial_policy)
    rounding_error = bound_rounding_error(mdp, current.values)[current.policy]
    is_adopted = (trial_policy != current.policy) & (trial.values > current.values + rounding_error)
    if not is_adopted.any():
        return current, max(MIN_RADIUS, radius // 2)
    combined = _evaluate_policy(mdp, np.where(is_adopted, trial_policy, current.policy))
    return combined, 2 * int(distances[is_adopted].max())


def improve_policy(mdp: SparseMDP, current: EvaluatedPolicy) -> Indices:
    """Return the greedy policy, keeping each current action unless another is strictly better."""
    policy, q = current.policy, current.q
    greedy, rounding_error = find_greedy_policy(mdp, q), bound_rounding_error(mdp, current.values)
    return np.where(
        q[greedy] - q[policy] > rounding_error[greedy] + rounding_error[policy], greedy, policy
    )


def build_initial_policy(mdp: SparseMDP) -> Indices:
    """Return a policy that moves towards a terminal row, or else towards the highest reward.

    Each iteration propagates a reward by one transition, so an arbitrary start needs many.
    """
    if not mdp.has_choices:
        return np.arange(mdp.state_count)
    policy = extend_policy(mdp, mdp.all_rows, build_partial_policy(mdp, mdp.terminal_rows))
    rewards = mdp.in_floats.rewards
    if (policy == UNASSIGNED).any():
        max_reward_policy = build_partial_policy(mdp, rewards == rewards.max())
        policy = fill_policy(policy, extend_policy(mdp, mdp.all_rows, max_reward_policy))
    return fill_policy(policy, find_greedy_policy(mdp, rewards))
