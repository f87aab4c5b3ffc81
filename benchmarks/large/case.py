"""A model as plain arrays: each state's first row, and P and rewards by state-action row."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import sparse


class Case(NamedTuple):
    first_row: Any
    P: Any
    rewards: Any

    @property
    def states(self) -> Any:
        return np.repeat(np.arange(len(self.first_row) - 1), np.diff(self.first_row))


def build_case(targets: Any, probabilities: Any, rewards: Any) -> Case:
    """The axes of `targets` and `probabilities` are [s, a, outcome], and of `rewards` [s, a]."""
    size, actions, outcomes = targets.shape
    starts = np.arange(0, targets.size + 1, outcomes, dtype=np.int32)
    entries = np.broadcast_to(probabilities, targets.shape).flatten()
    P = sparse.csr_array(
        (entries, targets.astype(np.int32).ravel(), starts), shape=(size * actions, size)
    )
    P.sum_duplicates()
    P.eliminate_zeros()
    return Case(np.arange(size + 1) * actions, P, np.asarray(rewards, dtype=float).ravel())


def shuffle_states(case: Case, rng: Generator) -> Case:
    """Return `case` with its states randomly permuted."""
    size = len(case.first_row) - 1
    permutation = rng.permutation(size)
    rows = np.arange(len(case.rewards)).reshape(size, -1)[permutation].ravel()
    P = case.P[rows][:, permutation]
    P.sort_indices()
    return Case(case.first_row, P, case.rewards[rows])
