"""Fitted value iteration: values are represented as Φw, a weighted sum of each state's features.

    y_k(s)  = max_a [ r(s,a) + γ Σ p(s'|s,a) (Φw_k)(s') ]
    w_{k+1} = the shortest w that minimises ‖Φw − y_k‖₂

The backup contracts in the max norm but the projection can expand, so there is no guarantee: the
weights can diverge even if Φ represents v* exactly (Tsitsiklis and Van Roy, Feature-based
methods for large scale dynamic programming, 1996).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from solver.model.sparse_matrix import Floats
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import EPSILON, compute_action_values, maximize_by_state

# Far enough below the float64 maximum that one more backup cannot overflow.
MAX_MAGNITUDE = 1e300


class LeastSquares:
    """Minimum-norm least squares on one feature matrix, whose SVD is computed once."""

    def __init__(self, features: Floats) -> None:
        left_vectors, singular_values, right_vectors = np.linalg.svd(features, full_matrices=False)
        independent = singular_values > EPSILON * max(features.shape) * singular_values[0]
        self._basis = left_vectors[:, independent]
        self._to_weights = right_vectors[independent].T / singular_values[independent]

    def fit_targets(self, targets: Floats) -> tuple[Floats, Floats]:
        """Return w and Φw. Φw is computed from the SVD basis, because large weights may cancel."""
        coordinates = targets @ self._basis
        return self._to_weights @ coordinates, self._basis @ coordinates


@dataclass(frozen=True)
class Iterate:
    """w_k, Φw_k, the action values under Φw_k, and the targets y_k."""

    weights: Floats
    values: Floats
    q: Floats
    targets: Floats


def generate_iterates(mdp: SparseMDP, fitter: LeastSquares, start: Floats) -> Iterator[Iterate]:
    """Yield the iterates from the fit of `start`, until a value exceeds MAX_MAGNITUDE."""
    targets = start
    while True:
        with np.errstate(over="ignore", invalid="ignore"):
            weights, values = fitter.fit_targets(targets)
            if not (np.abs(values).max() <= MAX_MAGNITUDE and np.isfinite(weights).all()):
                return
            q = compute_action_values(mdp, values)
            targets = maximize_by_state(mdp, q)
        yield Iterate(weights, values, q, targets)
