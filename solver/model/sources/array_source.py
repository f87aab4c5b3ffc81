"""The source of a model that is built from float arrays, with states and actions indexed from 0.

Names, the document and the graph are built lazily, since solving a large model needs none.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from solver.diagnostics import Diagnostic
from solver.document.schema import VERSION, Document, State, Transition
from solver.model.graph import Graph, read_graph
from solver.model.sources.pairs import StateActionPairs
from solver.model.sparse_matrix import (
    Floats,
    Indices,
    Mask,
    SparseMatrix,
    bound_cancellation_error,
    compute_offsets,
    expand_offsets,
)
from solver.model.sparse_mdp import SparseMDP


@dataclass(frozen=True)
class ArraySource:
    """Validated `pairs`, and a `policy` with one weight per pair, or None if it is uniform."""

    pairs: StateActionPairs
    discount: float
    objective: Literal["max", "min"]
    notes: list[Diagnostic]
    policy: Floats | None = None

    @cached_property
    def mdp(self) -> SparseMDP:
        P, first_row = self.pairs.P, compute_offsets(np.maximum(self._action_counts, 1))
        lengths = self._expand_to_rows(np.diff(P.indptr), 0)
        transitions = SparseMatrix(
            compute_offsets(lengths), P.indices, P.data, P.shape[1], ordered=True
        )
        rewards, error = self._compute_expected_rewards(first_row)
        return SparseMDP(first_row, transitions, rewards, self.discount, error)

    @cached_property
    def weights(self) -> Floats:
        uniform = 1 / self._action_counts[self.pairs.states]
        return self._expand_to_rows(uniform if self.policy is None else self.policy, 1)

    @cached_property
    def states(self) -> tuple[str, ...]:
        return self.pairs.list_state_names()

    @cached_property
    def actions(self) -> tuple[str, ...]:
        """The action name of each row, which is "" for terminal rows and in a chain."""
        pairs = self.pairs
        if pairs.action_names:
            labels = np.array(pairs.action_names, dtype=object)[pairs.actions]
            return tuple(self._expand_to_rows(labels, "").tolist())
        names = pairs.actions.astype(str) if pairs.has_action_names else ""
        return tuple(self._expand_to_rows(names, "").tolist())

    @cached_property
    def document(self) -> Document:
        document: Document = {
            "format": "mdp",
            "version": VERSION,
            "discount": self.discount,
            "objective": self.objective,
            "states": list(self._generate_states()),
            "transitions": list(self._generate_transitions()),
        }
        if self.policy is not None:
            document["policy"] = {}
            for (state, action), weight in zip(
                self._generate_pair_names(), self.policy.tolist(), strict=True
            ):
                document["policy"].setdefault(state, {})[action] = weight
        return document

    @cached_property
    def listed_document(self) -> Document:
        return self.document

    @cached_property
    def graph(self) -> Graph:
        return read_graph(self.document)

    @cached_property
    def _action_counts(self) -> Indices:
        """The number of actions of each state."""
        return np.bincount(self.pairs.states, minlength=self.pairs.P.shape[1])

    @cached_property
    def _action_rows(self) -> Mask:
        """The mask of rows of `mdp` that are state-action pairs, and not terminal rows."""
        return np.repeat(self._action_counts > 0, np.maximum(self._action_counts, 1))

    def _expand_to_rows(
        self, pair_values: np.ndarray | str, terminal_value: float | str
    ) -> np.ndarray:
        rows = np.full(len(self._action_rows), terminal_value, dtype=np.asarray(pair_values).dtype)
        rows[self._action_rows] = pair_values
        return rows

    def _compute_expected_rewards(self, first_row: Indices) -> tuple[Floats, float]:
        """Return each row's expected reward, and the `reward_error` of the MDP."""
        pairs, rewards, error = self.pairs, np.zeros(first_row[-1]), 0.0
        if pairs.state_rewards is not None:
            rewards += np.repeat(pairs.state_rewards, np.diff(first_row))
        if pairs.pair_rewards is not None:
            rewards[self._action_rows] += pairs.pair_rewards
        if pairs.transition_rewards is not None and pairs.P.nnz:
            terms, starts = pairs.P.data * pairs.transition_rewards, pairs.P.indptr
            sums, magnitudes = (
                np.add.reduceat(summands, starts[:-1]) for summands in (terms, np.abs(terms))
            )
            # At γ = 1, a rounding error in a reward of 0 on a cycle would be an infinite value.
            rounding_error = np.diff(starts) * np.finfo(float).eps * magnitudes
            rewards[self._action_rows] += np.where(np.abs(sums) > rounding_error, sums, 0)
            error = bound_cancellation_error(terms, expand_offsets(starts))
        return rewards, error

    def _generate_pair_names(self) -> Iterator[tuple[str, str]]:
        for state, row in zip(self.pairs.states, np.flatnonzero(self._action_rows), strict=True):
            yield self.states[state], self.actions[row]

    def _generate_states(self) -> Iterator[State]:
        rewards = self.pairs.state_rewards
        for index, name in enumerate(self.states):
            state: State = {"name": name}
            if rewards is not None and rewards[index]:
                state["reward"] = float(rewards[index])
            if not self._action_counts[index]:
                state["terminal"] = True
            yield state

    def _generate_transitions(self) -> Iterator[Transition]:
        pairs, P = self.pairs, self.pairs.P
        rewards = np.zeros(P.nnz) if pairs.transition_rewards is None else pairs.transition_rewards
        if pairs.pair_rewards is not None:
            rewards = rewards + np.repeat(pairs.pair_rewards, np.diff(P.indptr))
        outcomes = list(zip(P.indices.tolist(), P.data.tolist(), rewards.tolist(), strict=True))
        for row, (state, action) in enumerate(self._generate_pair_names()):
            for target, probability, reward in outcomes[P.indptr[row] : P.indptr[row + 1]]:
                transition: Transition = {"from": state, "to": self.states[target]}
                if action:
                    transition["action"] = action
                transition["probability"] = probability
                if reward:
                    transition["reward"] = reward
                yield transition
