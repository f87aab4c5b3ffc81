"""The fields of an update, as a learning algorithm records them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from solver.core.sampling.experience import Step
from solver.core.sampling.structs import Scalar
from solver.methods.learning.algorithms.tables import UpdateKind


class UpdateRecord(NamedTuple):
    """An update from `old` towards `target`, after `step`.

    Attributes:
        next_entry: The entry that `target` bootstraps from, if the method selects one.
        next_value: The estimate that `target` bootstraps from, or in Monte Carlo the next return.
        terms: The other numbers in `target`. An n-step method has its steps; Expected SARSA has
            ε, and the best and the mean Q; Double Q-learning has the index of the updated table;
            prioritised sweeping has the count, the reward and the next value of each outcome.
    """

    kind: UpdateKind
    step: Step
    next_entry: int | None
    next_value: Scalar
    terms: Sequence[Any]
    target: Scalar
    alpha: Scalar
    old: Scalar
    new: Scalar

    @property
    def error(self) -> Scalar:
        return self.target - self.old
