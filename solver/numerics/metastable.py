"""Evaluates a Markov reward process whose episodes are too long for I − γP to be solved in floats.

Such a chain has metastable sets, which it leaves with a probability below the rounding error of 1.
Each set gets one anchor state. Stopped at the anchors, the chain is well conditioned, and gives the
small probabilities of moving between them to full relative precision. The anchors' own system is
then solved in fractions (Meyer, Stochastic complementation, SIAM Review 31, 1989).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from scipy.sparse import csgraph, csr_array, diags_array

from solver.model.sparse_matrix import Floats, Indices, Numbers, to_fractions
from solver.numerics.linear_system import FloatPrecisionError

# Anchors are added until every state reaches one, or ends, within this many steps on average.
MAX_STEPS_TO_ANCHOR = 1e5
MAX_ANCHORS = 128
MAX_ESCAPE_PROBABILITY = fmpq(1, 1000)
# States with at least this fraction of the highest visit count belong to a metastable set.
MIN_VISIT_RATIO = 1e-3
# Added to the diagonal, so that a set without an anchor yet does not make the matrix singular.
REGULARIZATION = 1e-11
# Each correction reduces the regularisation's effect by REGULARIZATION × MAX_STEPS_TO_ANCHOR.
REGULARIZATION_CORRECTIONS = 2


@dataclass(frozen=True)
class AnchoredValues:
    """The values v(s) = `levels[basins[s]]` + `offsets[s]`, which keeps small differences.

    `levels` are fractions. The first is 0, for the end of the episode, and one follows per anchor.
    """

    basins: Indices
    levels: Numbers
    offsets: Floats

    @cached_property
    def level_differences(self) -> Floats:
        """The matrix whose entry (i, j) is `levels[j]` − `levels[i]`."""
        return _subtract_pairwise(self.levels)

    def __add__(self, other: "AnchoredValues") -> "AnchoredValues":
        return AnchoredValues(self.basins, self.levels + other.levels, self.offsets + other.offsets)

    def subtract_values(self, states: Indices, others: Indices) -> Floats:
        """Return three rows of terms, whose columns sum to v(`states`) − v(`others`)."""
        levels = self.level_differences[self.basins[others], self.basins[states]]
        return np.array([levels, self.offsets[states], -self.offsets[others]])

    def to_floats(self) -> Floats:
        return np.asarray(self.level_differences[0, self.basins] + self.offsets)


class AnchoredSystem:
    """The system v = R + γPv, for `transitions` γP and each state's `exit_probabilities`.

    The latter are 1 − Σ γP, without its cancellation error. `anchors` are extended as needed.

    Raises:
        FloatPrecisionError: There are too many metastable sets.
    """

    def __init__(self, transitions: Any, exit_probabilities: Floats, anchors: list[int]) -> None:
        self._transitions = csr_array(transitions - diags_array(transitions.diagonal()))
        self._exit_probabilities = exit_probabilities
        self.anchors = list(anchors)
        self._factors: Any = None
        while new_anchors := self._factorize():
            self.anchors += new_anchors
            if len(self.anchors) > MAX_ANCHORS:
                raise FloatPrecisionError
        sources = np.zeros((len(exit_probabilities), len(self.anchors) + 1))
        sources[:, 0] = self._is_free * exit_probabilities
        sources[self.anchors, np.arange(len(self.anchors)) + 1] = 1
        # The probability that the episode ends first, or that each anchor is reached first.
        self._hitting_probabilities = self._solve_stopped(sources)
        self._basins = self._hitting_probabilities.argmax(axis=1)

    def solve(self, rewards: Floats) -> AnchoredValues:
        """Return v for R = `rewards`, or raise FloatPrecisionError if it is beyond floats."""
        stopped_totals = self._solve_stopped(self._is_free * rewards)
        cycle_totals = (rewards + self._transitions @ stopped_totals)[self.anchors]
        try:
            constants = fmpq_mat(len(self.anchors), 1, to_fractions(cycle_totals).tolist())
            levels = np.array([fmpq(0), *self._anchor_matrix.solve(constants).entries()])
            differences = _subtract_pairwise(levels)[self._basins]
        except (ArithmeticError, ValueError) as error:
            raise FloatPrecisionError from error
        offsets = stopped_totals + (self._hitting_probabilities * differences).sum(axis=1)
        return AnchoredValues(self._basins, levels, offsets)

    def find_metastable_anchors(self) -> list[int]:
        """Return the anchors that the chain almost always returns to before any other."""
        return [
            anchor
            for index, anchor in enumerate(self.anchors)
            if self._anchor_matrix[index, index] < MAX_ESCAPE_PROBABILITY
        ]

    @cached_property
    def _anchor_matrix(self) -> fmpq_mat:
        """I − P of the chain that is observed at the anchors alone."""
        flows = self._transitions[self.anchors] @ self._hitting_probabilities
        flows[:, 0] += self._exit_probabilities[self.anchors]
        exact_flows = to_fractions(flows.ravel()).reshape(flows.shape)
        matrix = np.diag(exact_flows.sum(axis=1)) - exact_flows[:, 1:]
        return fmpq_mat(len(matrix), len(matrix), matrix.ravel().tolist())

    def _factorize(self) -> list[int]:
        """Factorise the chain that stops at the anchors, and return those that it still needs."""
        from scipy.sparse.linalg import splu

        ones = np.ones(len(self._exit_probabilities))
        self._is_free = ones.astype(bool)
        self._is_free[self.anchors] = False
        diagonal = np.where(self._is_free, self._exit_probabilities + self._transitions @ ones, 1)
        free_transitions = diags_array(self._is_free * ones) @ self._transitions
        system = diags_array(diagonal + REGULARIZATION) - free_transitions
        # Without pivoting, the triangular solves of an M-matrix subtract nothing.
        self._factors = splu(system.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0)
        is_slow = self._factors.solve(ones) > MAX_STEPS_TO_ANCHOR
        if not is_slow.any():
            return []
        visit_counts = self._factors.solve(is_slow * ones, "T") * self._is_free
        states = np.flatnonzero(visit_counts >= MIN_VISIT_RATIO * visit_counts.max())
        states = states[np.argsort(-visit_counts[states], kind="stable")]
        labels = csgraph.connected_components(self._transitions[states][:, states])[1]
        return list(states[np.unique(labels, return_index=True)[1]].tolist())

    def _solve_stopped(self, constants: Floats) -> Floats:
        solution: Floats = self._factors.solve(constants)
        for _ in range(REGULARIZATION_CORRECTIONS):
            solution = self._factors.solve(constants + REGULARIZATION * solution)
        return solution


def _subtract_pairwise(levels: Numbers) -> Floats:
    return np.asarray(levels - levels[:, None], dtype=float)
