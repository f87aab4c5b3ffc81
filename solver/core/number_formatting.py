"""Formats columns of numbers, with a common precision in each column."""

import math
import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from flint import fmpq

from solver.document.numbers import to_fraction
from solver.numerics.solution import ExtendedValues

SHORT_FRACTION = re.compile(r"-?(\d{1,9}|\d{1,5}/\d{1,4})")
MAX_FIXED_POINT = 1e9
# Floats below this magnitude are treated as rounding errors of 0.
ZERO_TOLERANCE = 1e-12
# A float this close to a tie, in relative terms, represents the tie: about ten units in the last
# place. With more than MAX_TIE_DIGITS digits displayed, that could change a digit that is no tie.
TIE_TOLERANCE = 2e-15
MAX_TIE_DIGITS = 12


def format_decimals(values: Sequence[float | fmpq], max_decimal_places: int) -> list[str]:
    """Format `values` to `max_decimal_places`, or fewer if that rounds none of them.

    Halves round away from zero: exactly for a fraction, and within `TIE_TOLERANCE` for a float. A
    small non-zero value gets an exponent, so that it does not print as 0.

    >>> format_decimals([1.5, -2.0, math.nan], 4)
    ['1.5', '-2.0', 'undefined']
    >>> format_decimals([fmpq(1), fmpq(3, 10**18)], 4)
    ['1.0000', '3.0e-18']
    """
    sufficient_precisions = (
        precision
        for precision in range(max_decimal_places)
        if not any(_needs_rounding(value, precision) for value in values)
    )
    decimal_places = next(sufficient_precisions, max_decimal_places)
    return [
        _format_fraction_as_decimal(to_fraction(value), decimal_places)
        if isinstance(value, fmpq)
        else _format_float_as_decimal(value, decimal_places)
        for value in values
    ]


def list_numbers(values: ExtendedValues, max_count: int | None = None) -> list[float | fmpq]:
    """Return the first `max_count` values, as fractions where they are exact and finite."""
    pairs = zip(
        values.finite[:max_count].tolist(), values.nonfinite[:max_count].tolist(), strict=True
    )
    return [nonfinite or value for value, nonfinite in pairs]


def format_fractions(values: ExtendedValues, max_count: int | None = None) -> list[str]:
    """Format the first `max_count` values as fractions, with "" for long or inexact ones."""
    pairs = zip(values.finite[:max_count], values.nonfinite[:max_count], strict=True)
    return [
        format_short_fraction(value) if values.exact and not nonfinite else ""
        for value, nonfinite in pairs
    ]


def format_fraction(fraction: Fraction) -> str:
    """Format `fraction` in full, where `str` would raise ValueError beyond 4,300 digits."""
    return str(fmpq(fraction.numerator, fraction.denominator))


def format_short_fraction(fraction: object) -> str:
    return text if SHORT_FRACTION.fullmatch(text := str(fraction)) else ""


def format_float(value: float) -> str:
    """Return the shortest text that parses to the same float."""
    return "undefined" if math.isnan(value) else repr(value + 0.0).removesuffix(".0")


def break_tie(value: float) -> float:
    """Move `value` slightly away from zero, so that formatting it rounds a half in that direction.

    The float nearest to a decimal tie may lie on either side of it, as 0.155 lies below 31/200.

    >>> f"{0.155:.2f}", f"{break_tie(0.155):.2f}"
    ('0.15', '0.16')
    """
    return value * (1 + TIE_TOLERANCE)


def _needs_rounding(value: float | fmpq, decimal_places: int) -> bool:
    if not abs(float(value)) < MAX_FIXED_POINT:
        return False
    if isinstance(value, fmpq):
        return bool(10**decimal_places % value.q)
    return abs(round(value, decimal_places) - value) > ZERO_TOLERANCE


def _format_float_as_decimal(value: float, decimal_places: int) -> str:
    if not math.isfinite(value):
        return format_float(value)
    fraction = Fraction(0 if abs(value) <= ZERO_TOLERANCE else value)
    if not 10.0 ** (MAX_TIE_DIGITS - decimal_places) <= abs(value) < MAX_FIXED_POINT:
        fraction *= 1 + Fraction(TIE_TOLERANCE)
    return _format_fraction_as_decimal(fraction, decimal_places)


def _format_fraction_as_decimal(value: Fraction, decimal_places: int) -> str:
    if abs(value) >= MAX_FIXED_POINT:
        return _format_with_exponent(value, 6)
    digits = math.floor(abs(value) * 10**decimal_places + Fraction(1, 2))
    if value and not digits:
        return _format_with_exponent(value, 1)
    return f"{Decimal(f'{digits if value > 0 else -digits}e-{decimal_places}'):f}"


def _format_with_exponent(value: Fraction, decimal_places: int) -> str:
    context = Context(prec=decimal_places + 1, rounding=ROUND_HALF_UP)
    rounded = context.divide(value.numerator, value.denominator)
    mantissa, exponent = f"{rounded:.{decimal_places}e}".split("e")
    return f"{mantissa}e{int(exponent):+03}"
