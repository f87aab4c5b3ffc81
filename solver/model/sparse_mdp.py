"""The MDP that algorithms take: no names, and one row per state-action pair."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from solver.model.sparse_matrix import (
    Indices,
    Mask,
    Numbers,
    SparseMatrix,
    bound_cancellation_error,
    compute_offsets,
    expand_offsets,
    zeros_like,
)

STOP_ROW = -1


@dataclass(frozen=True)
class SparseMDP:
    """An MDP in state-action CSR form.

    Rows `first_row[s]` up to `first_row[s + 1]` are the actions of state s. A row of `transitions`
    is p(·|s,a), and its reward is R(s) + Σ p · r. A row without entries is a *terminal row*: it
    yields its reward and ends the episode. A terminal state has one, so every state has a row and
    no algorithm needs a special case for terminal states.

    The numbers are all floats or all fractions. A deterministic policy is an array of one row index
    per state, and a stochastic policy is an array of one weight per row.

    `reward_error` bounds the cancellation error in rewards that were summed in floats.
    With `must_terminate`, staying in a cycle without rewards is not an option at γ = 1. Every such
    cycle must then have an exit.
    """

    first_row: Indices
    transitions: SparseMatrix
    rewards: Numbers
    discount: Any
    reward_error: float = 0.0
    must_terminate: bool = False

    @property
    def state_count(self) -> int:
        return len(self.first_row) - 1

    @property
    def exact(self) -> bool:
        return self.rewards.dtype == object

    @property
    def has_choices(self) -> bool:
        """False for a Markov reward process, which has one row for each state."""
        return len(self.rewards) > self.state_count

    @property
    def all_rows(self) -> Mask:
        """A new mask that selects every row."""
        return np.ones(len(self.rewards), dtype=bool)

    @cached_property
    def row_states(self) -> Indices:
        """The state index of each row."""
        return expand_offsets(self.first_row)

    @cached_property
    def terminal_rows(self) -> Mask:
        """The mask of rows that end the episode."""
        return np.logical_not(self.transitions.row_lengths)

    @cached_property
    def in_floats(self) -> "SparseMDP":
        """The same model, with each number rounded to a float."""
        if not self.exact:
            return self
        transitions, rewards = self.transitions.to_floats(), self.rewards.astype(float)
        return replace(
            self, transitions=transitions, rewards=rewards, discount=float(self.discount)
        )

    @cached_property
    def unsigned_indices(self) -> tuple[Any, Any, Any]:
        """`first_row` and the matrix's `starts` and `columns` as uint32, for compiled code."""
        matrix = self.transitions
        first_row, starts, columns = (
            indices.astype(np.int32, copy=False).view(np.uint32)
            for indices in (self.first_row, matrix.starts, matrix.columns)
        )
        return first_row, starts, columns

    def with_rewards(self, rewards: Numbers) -> "SparseMDP":
        return replace(self, rewards=rewards)

    def to_state_mask(self, rows: Mask) -> Mask:
        """Return the mask of states that have a row in the mask `rows`."""
        return np.logical_or.reduceat(rows, self.first_row[:-1])

    def find_first_rows(self, rows: Mask) -> Indices:
        """Return each state's first row in the mask `rows`, or `len(rows)` if it has none."""
        candidates = np.where(rows, np.arange(len(rows)), len(rows))
        return np.minimum.reduceat(candidates, self.first_row[:-1])

    def to_row_mask(self, rows: Indices) -> Mask:
        """Convert the indices `rows` to a mask, ignoring STOP_ROW."""
        mask = np.zeros(len(self.rewards), dtype=bool)
        mask[rows[rows != STOP_ROW]] = True
        return mask

    def apply_deterministic_policy(self, policy: Indices) -> "SparseMDP":
        """Return the Markov reward process of `policy`, which has one row index per state."""
        transitions, rewards = self.transitions.take_rows(policy), self.rewards[policy]
        return SparseMDP(np.arange(self.state_count + 1), transitions, rewards, self.discount)

    def apply_stochastic_policy(self, weights: Numbers) -> "SparseMDP":
        """Return the Markov reward process (P^π, R^π), where `weights` has π(a|s) by row."""
        active_rows = np.flatnonzero(weights)
        row_states, active_weights = self.row_states[active_rows], weights[active_rows]
        transitions = self._mix_rows(active_rows, active_weights)
        rewards = zeros_like(self.rewards, self.state_count)
        terms = active_weights * self.rewards[active_rows]
        np.add.at(rewards, row_states, terms)
        error = (
            0.0 if self.exact else self.reward_error + bound_cancellation_error(terms, row_states)
        )
        return SparseMDP(
            np.arange(self.state_count + 1), transitions, rewards, self.discount, error
        )

    def _mix_rows(self, active_rows: Indices, weights: Numbers) -> SparseMatrix:
        """Return P^π, given the `weights` of the `active_rows`."""
        state_count, row_states = self.state_count, self.row_states[active_rows]
        lengths = self.transitions.row_lengths[active_rows]
        is_mostly_duplicates = lengths.sum() > 2 * state_count**2
        # Error bounds allow a rounding for each entry of the longest row, which covers these sums.
        if (
            is_mostly_duplicates
            and not self.exact
            and self.transitions.ordered
            and np.bincount(row_states).max() < lengths.max()
        ):
            shape = (state_count, len(self.rewards))
            policy = csr_array((weights, (row_states, active_rows)), shape=shape)
            product = (policy @ self.transitions.scipy).sorted_indices()
            return SparseMatrix(product.indptr, product.indices, product.data, state_count, True)
        rows = self.transitions.take_rows(active_rows)
        starts = compute_offsets(np.bincount(row_states[rows.rows], minlength=state_count))
        return replace(rows, starts=starts, entries=rows.entries * weights[rows.rows])

    def merge_states(self, rows: Mask, state_map: Indices, may_stop: Mask) -> "Reduction":
        """Keep only `rows`, and renumber state s as `state_map[s]`, or drop it if that is -1.

        States with the same new index are merged. Each state in `may_stop` gets an additional first
        row, which is terminal with reward 0.
        """
        stopping_states = np.unique(state_map[may_stop])
        original_rows = np.concatenate(
            (np.full(len(stopping_states), STOP_ROW), np.flatnonzero(rows))
        )
        row_states = np.concatenate((stopping_states, state_map[self.row_states[rows]]))
        original_rows = original_rows[np.argsort(row_states, kind="stable")]
        state_count = int(state_map.max()) + 1
        selected_rows = self.transitions.take_rows(original_rows)
        transitions = replace(
            selected_rows, columns=state_map[selected_rows.columns], width=state_count
        )
        rewards = np.append(self.rewards, zeros_like(self.rewards, 1))[original_rows]
        first_row = compute_offsets(np.bincount(row_states, minlength=state_count))
        mdp = replace(self, first_row=first_row, transitions=transitions, rewards=rewards)
        return Reduction(mdp, state_map, original_rows)

    def restrict_to_rows(self, rows: Mask, *, may_stop: bool = False) -> "Reduction":
        """Keep only `rows` and their states. No row in `rows` may lead outside those states."""
        if rows.all() and not may_stop:
            return Reduction(self, np.arange(self.state_count), np.arange(len(rows)))
        states = self.to_state_mask(rows)
        return self.merge_states(
            rows, np.where(states, np.cumsum(states) - 1, -1), states & may_stop
        )


@dataclass(frozen=True)
class Reduction:
    """A reduced MDP, with each original state's new index and each row's original index."""

    mdp: SparseMDP
    state_map: Indices
    original_rows: Indices
