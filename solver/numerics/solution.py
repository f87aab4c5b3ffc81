"""The solution of a SparseMDP, by index, with values that may be infinite or undefined."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from solver.diagnostics import TooLargeError
from solver.model.sparse_matrix import Floats, Indices, Mask, Numbers
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import bound_rounding_error, compute_action_values, find_best_rows


@dataclass(frozen=True)
class ExtendedValues:
    """Extended real numbers, in two arrays because fractions cannot be infinite or undefined.

    `nonfinite` is 0 where `finite` holds the number. Elsewhere it is inf, -inf or nan, and `finite`
    is meaningless. IEEE arithmetic on `nonfinite` gives the correct result: inf − inf is nan.
    """

    finite: Numbers
    nonfinite: Floats

    @property
    def exact(self) -> bool:
        return self.finite.dtype == object

    def __neg__(self) -> "ExtendedValues":
        return ExtendedValues(-self.finite, -self.nonfinite)

    def to_floats(self) -> Floats:
        """Round to the nearest floats. Adding `nonfinite` also turns -0.0 into 0.0."""
        try:
            floats: Floats = self.finite.astype(float, copy=False) + self.nonfinite
        except OverflowError:
            message = "Some values are beyond 1e308, the largest float. Try a smaller discount."
            raise TooLargeError.from_message(message, ["discount"]) from None
        return floats


@dataclass(frozen=True)
class Loops:
    """Recurrent classes whose gain has the sign `gain_sign`. Each has one of `labels`."""

    gain_sign: int
    states: Mask
    labels: Indices


class Decisions(NamedTuple):
    """The q of each row, the mask of optimal rows, and a policy that attains the values."""

    q: ExtendedValues
    best: Mask
    policy: Indices


@dataclass(frozen=True)
class Solution:
    """Optimal values. `decisions` is computed lazily, since it can cost more than the values."""

    values: ExtendedValues
    error_bound: float
    compute_decisions: Callable[[], Decisions]
    loops: tuple[Loops, ...] = ()

    @cached_property
    def decisions(self) -> Decisions:
        return self.compute_decisions()


def compute_extended_q(mdp: SparseMDP, values: ExtendedValues) -> ExtendedValues:
    """Return the q of each row for `values`, in their number type."""
    matrix, nonfinite = mdp.transitions, np.zeros(len(mdp.rewards))
    if values.nonfinite.any():
        with np.errstate(invalid="ignore"):
            np.add.at(nonfinite, matrix.rows, values.nonfinite[matrix.columns])
    return ExtendedValues(
        compute_action_values(mdp if values.exact else mdp.in_floats, values.finite), nonfinite
    )


def find_optimal_rows(
    mdp: SparseMDP, values: ExtendedValues, q: ExtendedValues, error_bound: float
) -> Mask:
    """Return the mask of rows with finite `q` that may be optimal, given `error_bound`."""
    finite: Mask = q.nonfinite == 0
    if values.exact:
        attains_value: Mask = q.finite == values.finite[mdp.row_states]
        return finite & attains_value
    margin = 2 * (error_bound + bound_rounding_error(mdp.in_floats, values.finite))
    return finite & find_best_rows(mdp, np.where(finite, q.finite, -np.inf), margin)
