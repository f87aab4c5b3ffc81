"""Arithmetic in exact fractions, with limits that keep every operation quick."""

import decimal
import math
from collections.abc import Callable

from flint import fmpq

from solver.document.expressions.evaluation import ScalarArithmetic
from solver.document.expressions.tree import ExpressionError

MAX_DIGITS = 3000
MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10))
MAX_POWER = 10_000
TOO_MANY_DIGITS = f"needs more than {MAX_DIGITS:,} digits, the limit"
FLOAT_RANGE_EXCEEDED = "has a part that is too large or too small for a float"
# The digits beyond a float's keep 1 - exp(-1e-12) accurate despite the cancellation.
IRRATIONAL_CONTEXT = decimal.Context(prec=40, Emin=-324, Emax=308)
IRRATIONAL_FUNCTIONS: dict[str, Callable[..., decimal.Decimal]] = {
    "exp": IRRATIONAL_CONTEXT.exp,
    "log": IRRATIONAL_CONTEXT.ln,
    "pow": IRRATIONAL_CONTEXT.power,
}


class RationalArithmetic(ScalarArithmetic[fmpq]):
    """Exact arithmetic. An irrational result is rounded, which clears `is_exact`."""

    def __init__(self) -> None:
        self.is_exact = True

    def convert_constant(self, constant: fmpq) -> fmpq:
        return constant

    def get_sign(self, value: fmpq) -> int:
        return (value > 0) - (value < 0)

    def round_down(self, value: fmpq) -> fmpq:
        return fmpq(value.floor())

    def check_size(self, value: fmpq) -> fmpq:
        if value.height_bits() > MAX_BITS:
            raise ExpressionError(TOO_MANY_DIGITS)
        return value

    def raise_to_power(self, base: fmpq, exponent: fmpq) -> fmpq:
        if abs(exponent) > MAX_POWER:
            raise ExpressionError(f"has an exponent beyond ±{MAX_POWER:,}, the limit")
        if base == 0 and exponent < 0:
            raise ExpressionError("divides by zero")
        if base < 0 and exponent.q != 1:
            raise ExpressionError("takes a root of a negative number")
        root = base if exponent.q == 1 else _find_rational_root(base, int(exponent.q))
        if root is None or (not self.is_exact and base and exponent):
            return self._round_irrational("pow", base, exponent)
        if (root.height_bits() - 1) * abs(exponent.p) > MAX_BITS:
            raise ExpressionError(TOO_MANY_DIGITS)
        return self.check_size(root ** int(exponent.p))

    def apply_transcendental(self, function: str, argument: fmpq) -> fmpq:
        if function == "log" and argument <= 0:
            raise ExpressionError("takes the logarithm of a number that is not positive")
        if argument == (0 if function == "exp" else 1):
            return 1 - argument
        return self._round_irrational(function, argument)

    def _round_irrational(self, function: str, *arguments: fmpq) -> fmpq:
        self.is_exact = False
        try:
            decimals = [
                IRRATIONAL_CONTEXT.divide(int(entry.p), int(entry.q)) for entry in arguments
            ]
            return fmpq(*IRRATIONAL_FUNCTIONS[function](*decimals).as_integer_ratio())
        except ArithmeticError:
            raise ExpressionError(FLOAT_RANGE_EXCEEDED) from None


def _find_rational_root(value: fmpq, degree: int) -> fmpq | None:
    if degree > value.height_bits():
        return value if value in (0, 1) else None
    root = fmpq(value.p.root(degree), value.q.root(degree))
    return root if root**degree == value else None
