"""The probabilities of a grid's transitions, which are affine functions of its slip."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from flint import fmpq

from solver.document.expressions.tree import is_valid_name
from solver.document.literals import is_plain_number
from solver.document.numbers import format_number, read_number


@dataclass(frozen=True)
class Probability:
    """The number `constant` + `coefficient` · `slip`, where `slip` is an expression."""

    constant: fmpq
    coefficient: fmpq
    slip: str

    def __add__(self, other: "Probability") -> "Probability":
        return Probability(
            self.constant + other.constant, self.coefficient + other.coefficient, self.slip
        )

    def scale(self, factor: fmpq) -> "Probability":
        return Probability(self.constant * factor, self.coefficient * factor, self.slip)

    @cached_property
    def text(self) -> str:
        """The document literal. It is cached, because formatting it per transition is slow."""
        if not self.coefficient:
            return format_number(self.constant)
        term = format_multiple(self.slip, int(abs(self.coefficient.p)), int(self.coefficient.q))
        if not self.constant:
            return term
        return f"{format_number(self.constant)} {'+' if self.coefficient > 0 else '-'} {term}"


def read_slip(literal: str) -> Probability:
    """Return the slip itself, as a constant if `literal` is a plain number."""
    if is_plain_number(literal):
        return Probability(read_number(literal).value, fmpq(0), literal)
    return Probability(fmpq(0), fmpq(1), literal)


@lru_cache(maxsize=256)
def format_multiple(expression: str, numerator: int, denominator: int) -> str:
    """Format `expression` × `numerator` / `denominator`, such as "2*(1 - p)/3"."""
    factor = expression if is_valid_name(expression) else f"({expression})"
    return f"{numerator}*" * (numerator != 1) + factor + f"/{denominator}" * (denominator != 1)
