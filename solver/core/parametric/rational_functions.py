"""Rational functions of the parameters, and the arithmetic that evaluates expressions to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from flint import fmpq, fmpq_poly

from solver.document.expressions.evaluation import RING_OPERATORS, ScalarArithmetic
from solver.document.expressions.rational import MAX_BITS, RationalArithmetic

# flint's fmpq_poly or fmpq_mpoly, which have the same operators but no common base class.
Polynomial: TypeAlias = Any
# A constant is always an fmpq.
Formula: TypeAlias = "fmpq | RationalFunction"

MAX_DEGREE = 64
MAX_TERMS = 500


class NotRationalError(ArithmeticError):
    """An expression is not a rational function of the parameters, within the size limits."""

    def __init__(self, cause: str, *, is_too_large: bool = False) -> None:
        super().__init__(cause)
        self.is_too_large = is_too_large


@dataclass(frozen=True, eq=False)
class RationalFunction:
    """A non-constant quotient of coprime polynomials, with a monic denominator."""

    numerator: Polynomial
    denominator: Polynomial

    @classmethod
    def from_polynomial(cls, polynomial: Polynomial) -> "RationalFunction":
        return cls(polynomial, polynomial**0)

    def __add__(self, other: Formula) -> Formula:
        numerator, denominator = split_formula(other)
        return divide_polynomials(
            self.numerator * denominator + self.denominator * numerator,
            self.denominator * denominator,
        )

    def __mul__(self, other: Formula) -> Formula:
        numerator, denominator = split_formula(other)
        return divide_polynomials(self.numerator * numerator, self.denominator * denominator)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "RationalFunction":
        return RationalFunction(-self.numerator, self.denominator)

    def __sub__(self, other: Formula) -> Formula:
        return self + -other

    def __rsub__(self, other: fmpq) -> Formula:
        return -self + other

    def __truediv__(self, other: Formula) -> Formula:
        numerator, denominator = split_formula(other)
        return divide_polynomials(self.numerator * denominator, self.denominator * numerator)

    def __rtruediv__(self, other: fmpq) -> Formula:
        return divide_polynomials(self.denominator * other, self.numerator)


def split_formula(formula: Formula) -> tuple[Polynomial, Polynomial]:
    """Return the numerator and the denominator of `formula`."""
    if isinstance(formula, RationalFunction):
        return formula.numerator, formula.denominator
    return formula, 1


def divide_polynomials(numerator: Polynomial, denominator: Polynomial) -> Formula:
    """Return `numerator` / `denominator` in lowest terms."""
    if not numerator:
        return fmpq(0)
    if not denominator.is_one():
        divisor = numerator.gcd(denominator) * denominator.leading_coefficient()
        numerator, denominator = numerator / divisor, denominator / divisor
    if denominator.is_one() and get_degree(numerator) == 0:
        return fmpq(numerator.leading_coefficient())
    return RationalFunction(numerator, denominator)


def evaluate_formula(formula: Formula, point: Sequence[fmpq]) -> fmpq:
    """Return the value of `formula` at `point`, or raise ZeroDivisionError at a pole."""
    if isinstance(formula, RationalFunction):
        return fmpq(formula.numerator(*point) / formula.denominator(*point))
    return formula


def get_degree(polynomial: Polynomial) -> int:
    is_univariate = isinstance(polynomial, fmpq_poly)
    return int(polynomial.degree() if is_univariate else polynomial.total_degree())


class LocalArithmetic(ScalarArithmetic[Formula]):
    """Evaluates expressions to formulas that are valid around `point`.

    Each branch is decided at `point`, and the polynomials that decide it are added to `guards`. The
    formulas hold on any connected set around `point` on which no guard is zero.
    `is_piecewise` is True once an expression has branched on a parameter.
    """

    def __init__(self, point: Sequence[fmpq]) -> None:
        self.point = point
        self.guards: list[Polynomial] = []
        self.is_piecewise = False
        self._constants = RationalArithmetic()

    def apply_operator(self, symbol: str, operands: Sequence[Formula]) -> Formula:
        if symbol not in RING_OPERATORS and symbol not in ("/", "^"):
            self.is_piecewise |= any(isinstance(entry, RationalFunction) for entry in operands)
        return super().apply_operator(symbol, operands)

    def select_branch(
        self, condition: Formula, if_true: Callable[[], Formula], if_false: Callable[[], Formula]
    ) -> Formula:
        self.is_piecewise |= isinstance(condition, RationalFunction)
        return super().select_branch(condition, if_true, if_false)

    def convert_constant(self, constant: fmpq) -> Formula:
        return constant

    def get_sign(self, value: Formula) -> int:
        if isinstance(value, RationalFunction):
            self.guards.append(value.numerator)
        return self._constants.get_sign(evaluate_formula(value, self.point))

    def round_down(self, value: Formula) -> Formula:
        floor = self._constants.round_down(evaluate_formula(value, self.point))
        self.get_sign(value - floor)
        self.get_sign(value - (floor + 1))
        return floor

    def divide(self, dividend: Formula, divisor: Formula) -> Formula:
        return super().divide(dividend, divisor if self.get_sign(divisor) else fmpq(0))

    def raise_to_power(self, base: Formula, exponent: Formula) -> Formula:
        if isinstance(exponent, RationalFunction):
            raise NotRationalError("has a parameter in an exponent")
        if not isinstance(base, RationalFunction):
            return self._require_exact(self._constants.raise_to_power(base, exponent))
        if exponent.q != 1:
            raise NotRationalError("takes a root of a parameter")
        power: Any = fmpq(1)
        # The degree limit ends this loop after at most MAX_DEGREE steps.
        for _ in range(min(abs(int(exponent.p)), MAX_DEGREE + 1)):
            power = self.check_size(base * power)
        return power if exponent >= 0 else self.divide(fmpq(1), power)

    def apply_transcendental(self, function: str, argument: Formula) -> Formula:
        if isinstance(argument, RationalFunction):
            raise NotRationalError(f"applies {function} to a parameter")
        return self._require_exact(self._constants.apply_transcendental(function, argument))

    def check_size(self, value: Formula) -> Formula:
        if not isinstance(value, RationalFunction):
            return self._constants.check_size(value)
        for polynomial in split_formula(value):
            if get_degree(polynomial) > MAX_DEGREE or len(polynomial) > MAX_TERMS:
                cause = f"expands to a degree over {MAX_DEGREE} or to over {MAX_TERMS} terms"
                raise NotRationalError(cause, is_too_large=True)
            if any(entry.height_bits() > MAX_BITS for entry in polynomial.coeffs()):
                raise NotRationalError("expands to very long coefficients", is_too_large=True)
        return value

    def _require_exact(self, value: fmpq) -> fmpq:
        if not self._constants.is_exact:
            raise NotRationalError("is irrational")
        return value
