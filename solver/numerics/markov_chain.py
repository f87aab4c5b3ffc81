"""Communicating classes and limiting behaviour (Kemeny and Snell, Finite Markov Chains).

Each quantity solves a system x = b + Mx, which is the evaluation of a reward process at γ = 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph

from solver.model.sparse_matrix import (
    Indices,
    Mask,
    Numbers,
    SparseMatrix,
    compute_offsets,
    zeros_like,
)
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.linear_system import FloatPrecisionError, LinearSystem
from solver.numerics.reachability import build_adjacency_matrix

# The maximum hitting time is the condition number. Above this, floats lose the 6th digit.
MAX_HITTING_TIME = 1e9
OCCUPANCY_DISCOUNT = 1 - 1e-9


@dataclass(frozen=True)
class CommunicatingClasses:
    """Each state's class label and, by class, whether it is closed and its period (0 if none)."""

    labels: Indices
    closed: Mask
    periods: Indices

    @property
    def recurrent(self) -> Mask:
        """The mask of states in closed classes."""
        return self.closed[self.labels]

    def sum_by_class(self, numbers: Numbers) -> Numbers:
        """Sum `numbers`, one per state, over each class."""
        sums = zeros_like(numbers, len(self.closed))
        np.add.at(sums, self.labels, numbers)
        return sums


def find_communicating_classes(chain: SparseMDP) -> CommunicatingClasses:
    """Return the strongly connected components. A terminal is a closed class of period 1."""
    graph = build_adjacency_matrix(chain, chain.all_rows)
    class_count, labels = csgraph.connected_components(graph, connection="strong")
    transitions = chain.transitions
    is_internal = labels[transitions.rows] == labels[transitions.columns]
    closed = np.bincount(labels[transitions.rows[~is_internal]], minlength=class_count) == 0

    # The period divides the difference in length of any two paths from a root to one state.
    internal_matrix = _select_entries(transitions, is_internal)
    roots = np.unique(labels, return_index=True)[1]
    depths = csgraph.dijkstra(internal_matrix.scipy, indices=roots, unweighted=True, min_only=True)
    periods = np.zeros(class_count, dtype=np.intp)
    differences = (depths[internal_matrix.rows] + 1 - depths[internal_matrix.columns]).astype(
        np.intp
    )
    np.gcd.at(periods, labels[internal_matrix.rows], differences)
    periods[labels[chain.terminal_rows]] = 1
    return CommunicatingClasses(labels.astype(np.intp), closed, periods)


def iterate_distributions(chain: SparseMDP, start: Numbers) -> Iterator[Numbers]:
    """Yield μ_0 = `start`, μ_1, …, where μ_{t+1} = μ_t P and terminal states are absorbing."""
    transposed_matrix, distribution = chain.transitions.transpose(), start
    while True:
        yield distribution
        distribution = transposed_matrix @ distribution + np.where(
            chain.terminal_rows, distribution, 0
        )


def compute_hitting_times(chain: SparseMDP, goals: Mask) -> Numbers:
    """Return the expected number of steps to `goals`, which every state must be able to reach."""
    hitting_times = build_absorbing_system(chain, goals).solve(build_indicator(chain, ~goals))
    if not chain.exact:
        if not (np.abs(hitting_times) <= MAX_HITTING_TIME).all():
            raise FloatPrecisionError
        hitting_times[goals] = 0
    return hitting_times


def compute_visit_frequencies(
    chain: SparseMDP,
    classes: CommunicatingClasses,
    reference_states: Mask,
    absorbing_system: LinearSystem,
) -> Numbers:
    """Normalise the expected visits between returns to `reference_states`, by class."""
    first_steps = chain.transitions.transpose() @ build_indicator(chain, reference_states)
    visits = absorbing_system.solve(first_steps, transposed=True)
    visits = np.where(
        classes.recurrent & ~reference_states, visits, build_indicator(chain, reference_states)
    )
    return_times = classes.sum_by_class(visits)
    distribution: Numbers = visits / np.where(return_times == 0, 1, return_times)[classes.labels]
    return distribution


def select_reference_states(chain: SparseMDP, classes: CommunicatingClasses) -> Mask:
    """Select one state per closed class; in floats a frequent one, for short return times."""
    order = np.arange(chain.state_count)
    if not chain.exact and classes.recurrent.sum() > classes.closed.sum():
        system = LinearSystem(chain.transitions, OCCUPANCY_DISCOUNT)
        order = np.argsort(
            -system.solve(np.ones(chain.state_count), transposed=True), kind="stable"
        )
    representatives = order[np.unique(classes.labels[order], return_index=True)[1]]
    return np.isin(np.arange(chain.state_count), representatives[classes.closed])


def build_absorbing_system(chain: SparseMDP, states: Mask) -> LinearSystem:
    """Return I − P for `chain` with the rows of `states` emptied."""
    return LinearSystem(
        chain.transitions.take_rows(np.where(states, -1, np.arange(chain.state_count)))
    )


def build_indicator(chain: SparseMDP, states: Mask) -> Numbers:
    """Return the indicator vector of `states`, in the number type of `chain`."""
    ones = zeros_like(chain.rewards, chain.state_count)
    ones[states] += 1
    return ones


def _select_entries(matrix: SparseMatrix, entries: Mask) -> SparseMatrix:
    starts = compute_offsets(np.bincount(matrix.rows[entries], minlength=matrix.height))
    return SparseMatrix(starts, matrix.columns[entries], matrix.entries[entries], matrix.width)
