"""What a learner knows before its first step: states, actions and γ, but no dynamics."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from numbers import Rational

from solver.core.sampling.environment import Environment
from solver.core.sampling.structs import Scalar
from solver.document.numbers import NumberError, read_number, to_fraction
from solver.model.model import Model


class InexactError(ArithmeticError):
    """A run cannot continue in fractions, so it must be repeated in floats."""


@dataclass(frozen=True)
class Task:
    """The states and actions of a learning run. Its numbers are all floats or all fractions.

    Attributes:
        states: The name of each state.
        actions: The action name of each row. A terminal state has one row.
        first_row: The rows of state s are `first_row[s]` up to `first_row[s + 1]`.
        final_rewards: The R(s) of each terminal state.
        discount: γ.
        objective: "max" or "min".
        model: The source of linear features. Its states are the first of `states`.
    """

    states: tuple[str, ...]
    actions: tuple[str, ...]
    first_row: list[int]
    final_rewards: dict[int, Scalar]
    discount: Scalar
    objective: str
    model: Model | None = field(repr=False)

    @classmethod
    def from_environment(cls, environment: Environment) -> "Task":
        model = environment.model
        return cls(
            model.states,
            model.actions,
            environment.first_row,
            dict(environment.final_rewards),
            environment.discount,
            model.objective,
            model,
        )

    @cached_property
    def is_exact(self) -> bool:
        return isinstance(self.discount, Fraction)

    @cached_property
    def row_states(self) -> list[int]:
        bounds = enumerate(pairwise(self.first_row))
        return [state for state, (start, end) in bounds for _ in range(start, end)]

    def get_rows(self, state: int) -> range:
        return range(self.first_row[state], self.first_row[state + 1])

    def convert_number(self, number: Scalar) -> Scalar:
        """Convert `number` to the task's number type. A float is read as it prints: 0.1 is 1/10.

        Raises:
            InexactError: The task is exact, and the exponent of `number` is too large.
        """
        if not self.is_exact:
            return float(number)
        if isinstance(number, Rational):
            return Fraction(int(number.numerator), int(number.denominator))
        try:
            return to_fraction(read_number(float(number)).value)
        except NumberError:
            raise InexactError from None
