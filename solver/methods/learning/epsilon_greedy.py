"""The action values of the best ε-greedy policy.

Fold exploration into the model: with probability ε, any action behaves as a uniformly random one.
The optimal values v of that model are those of the best ε-greedy policy, and
q(s,a) = r(s,a) + γ Σ p(s'|s,a) v(s').

Sutton and Barto, Reinforcement Learning, section 5.4.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from solver.model.sparse_matrix import SparseMatrix, compute_offsets
from solver.model.sparse_mdp import SparseMDP


def build_exploration_mdp(mdp: SparseMDP, epsilon: Any) -> SparseMDP:
    """Return the MDP whose rows are (1 − ε) · the row + ε · the mean of its state's rows.

    `epsilon` must be positive, and of the same number type as `mdp`.
    """
    action_counts = np.diff(mdp.first_row)[mdp.row_states].astype(mdp.rewards.dtype)
    exploration_chain = mdp.apply_stochastic_policy(np.array(epsilon) / action_counts)
    parts = [exploration_chain.transitions.take_rows(mdp.row_states)]
    # A stored entry of 0 would count as a possible transition.
    if epsilon != 1:
        parts.append(replace(mdp.transitions, entries=mdp.transitions.entries * (1 - epsilon)))
    order = np.argsort(np.concatenate([part.rows for part in parts]), kind="stable")
    transitions = SparseMatrix(
        compute_offsets(np.sum([part.row_lengths for part in parts], axis=0)),
        np.concatenate([part.columns for part in parts])[order],
        np.concatenate([part.entries for part in parts])[order],
        mdp.state_count,
    )
    rewards = mdp.rewards * (1 - epsilon) + exploration_chain.rewards[mdp.row_states]
    return replace(mdp, transitions=transitions, rewards=rewards)


def count_exploration_transitions(mdp: SparseMDP) -> int:
    """Return an upper bound on the transition count of `build_exploration_mdp`."""
    action_counts = np.diff(mdp.first_row)[mdp.row_states]
    return int(((action_counts + 1) * mdp.transitions.row_lengths).sum())
