"""Parses and formats numbers exactly: 0.1 is 1/10."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from flint import fmpq

CommaRole = Literal["decimal", "thousands", "unknown"]

MAX_CHARACTERS = 200
MAX_NUMBER_LENGTH = 12
MAX_EXPONENT = 400
MAX_MAGNITUDE = fmpq(10) ** 100
# An operation on two fractions is several times faster than one on a fraction and an integer.
ZERO, ONE = fmpq(0), fmpq(1)

# A decimal of at least FLOAT_DIGITS digits is snapped to a fraction with a denominator up to
# MAX_SIMPLE_DENOMINATOR, if the relative difference is at most 2 ** -SNAP_PRECISION_BITS.
FLOAT_DIGITS = 15
MAX_SIMPLE_DENOMINATOR = 100_000
SNAP_PRECISION_BITS = 51
MIN_SNAPPED_DIGITS = 10 ** (FLOAT_DIGITS - 1)

# Maps typographic minus signs, dashes, the fraction slash, narrow spaces, and the full-width
# characters and full stop of East Asian keyboards to ASCII.
ASCII_TRANSLATION = str.maketrans(
    "\u2212\u2013\u2014\u2044\u00a0\u202f\u2009\u3000\u3002", "---/    ."
) | {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}

NUMERAL = re.compile(r"([+-]?) ?([\d., ]*\d[.,]?)(?:[eE]([+-]?\d+))? ?(%?)")
AMBIGUOUS_NUMERAL = re.compile(r"[1-9]\d{0,2},\d{3}")
GROUPED_DIGITS = r"[1-9]\d{{0,2}}(?:{0}\d{{3}})+"
POINT_DECIMAL = re.compile(rf"(\d*|{GROUPED_DIGITS.format('[, ]')})(?:\.(\d*))?")
COMMA_DECIMAL = re.compile(rf"(\d*|{GROUPED_DIGITS.format('[. ]')}),(\d*)")


class Number(NamedTuple):
    """An exact value, and the number of decimal places in its literal: 0 for "1" and "1/3".

    `is_exact` is False for a rounded irrational, and `is_parametric` True if parameters were used.
    """

    value: fmpq
    decimal_places: int = 0
    is_exact: bool = True
    is_parametric: bool = False


class NumberError(ValueError):
    """An invalid number literal. The message is a predicate, to follow the quoted literal."""


class AmbiguousCommaError(NumberError):
    """The comma could be a decimal separator or a thousands separator."""

    def __init__(self, text: str) -> None:
        self.readings = [text.replace(",", "."), text.replace(",", "")]
        super().__init__(f"could mean {' or '.join(self.readings)}: write one of these")


@lru_cache(maxsize=4096, typed=True)
def read_number(literal: float | str, comma: CommaRole = "unknown") -> Number:
    """Parse a JSON number, or text such as "1/3", "25%", "1e-3" or "0,25".

    >>> read_number("12,5 %").value
    1/8
    >>> read_number(0.33333333333333337).value
    1/3
    """
    if type(literal) is float and math.isfinite(literal):
        mantissa, _, exponent = repr(literal).removesuffix(".0").partition("e")
        integer_part, _, fractional_part = mantissa.partition(".")
        number = _build_decimal(integer_part, fractional_part, int(exponent or 0))
    else:
        number = _read_text(literal if isinstance(literal, str) else repr(literal), comma)
    if abs(number.value) > MAX_MAGNITUDE:
        raise NumberError("is too large: the limit is 1e100")
    return number


def may_contain_comma(literal: float | str) -> bool:
    """Return False if the value of `literal` cannot depend on the role of a comma."""
    return isinstance(literal, str) and ("," in literal or not literal.isascii())


def infer_comma_role(texts: Iterable[str]) -> CommaRole:
    """Infer the role of a comma from `texts`, or "unknown" if evidence is absent or conflicts."""
    roles: set[CommaRole] = set()
    for text in texts:
        digits = _extract_digits(_normalize_punctuation(text))
        if AMBIGUOUS_NUMERAL.fullmatch(digits):
            continue
        if COMMA_DECIMAL.fullmatch(digits):
            roles.add("decimal")
        elif POINT_DECIMAL.fullmatch(digits) and ("." in digits or "," in digits):
            roles.add("thousands")
    return roles.pop() if len(roles) == 1 else "unknown"


def format_number(value: fmpq | float) -> str:
    """Format a fraction exactly, as a decimal if 12 digits suffice. Round a float to 6 digits."""
    if isinstance(value, float):
        return f"{value:.6g}"
    decimal_text = f"{float(value):.12g}" if abs(value) <= MAX_MAGNITUDE else "0"
    return decimal_text if read_number(decimal_text).value == value else str(value)


def format_abbreviated(value: fmpq) -> str:
    """Format `value` exactly if that is short, or else as a rounded decimal."""
    text = format_number(value)
    return text if len(text) <= MAX_NUMBER_LENGTH else f"{float(value):.{MAX_NUMBER_LENGTH}g}"


def to_fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _normalize_punctuation(text: str) -> str:
    return text if text.isascii() else text.translate(ASCII_TRANSLATION)


def _extract_digits(text: str) -> str:
    numeral = NUMERAL.fullmatch(text.strip())
    return numeral[2] if numeral else ""


def _read_text(text: str, comma: CommaRole) -> Number:
    if len(text) > MAX_CHARACTERS:
        raise NumberError(f"is longer than {MAX_CHARACTERS} characters")
    text = _normalize_punctuation(text)
    numerator, slash, denominator = text.partition("/")
    has_unknown_comma = comma == "unknown" and "," in text
    if has_unknown_comma and any(
        AMBIGUOUS_NUMERAL.fullmatch(_extract_digits(part)) for part in (numerator, denominator)
    ):
        raise AmbiguousCommaError(text.strip())
    number = _read_decimal(numerator, comma)
    if not slash:
        return number
    if not (divisor := _read_decimal(denominator, comma).value):
        raise NumberError("divides by zero")
    return Number(number.value / divisor)


def _read_decimal(text: str, comma: CommaRole) -> Number:
    numeral = NUMERAL.fullmatch(text.strip())
    point_first = comma == "thousands" or "," not in text
    patterns = (POINT_DECIMAL, COMMA_DECIMAL) if point_first else (COMMA_DECIMAL, POINT_DECIMAL)
    parts = numeral and (patterns[0].fullmatch(numeral[2]) or patterns[1].fullmatch(numeral[2]))
    if not numeral or not parts:
        raise NumberError("is not a number: write it like 0.25, 1/4 or 25%")
    sign, _, exponent, percent = numeral.groups("0")
    if abs(int(exponent)) > MAX_EXPONENT:
        raise NumberError(f"has an exponent beyond ±{MAX_EXPONENT}")
    integer_part, fractional_part = parts.groups("")
    if not integer_part.isdecimal():
        integer_part = re.sub(r"\D", "", integer_part)
    return _build_decimal(sign + integer_part, fractional_part, int(exponent) - 2 * len(percent))


def _build_decimal(integer_part: str, fractional_part: str, exponent: int) -> Number:
    """Return `integer_part`.`fractional_part` × 10^`exponent`, snapped to a simple fraction."""
    digits, decimal_places = int(integer_part + fractional_part), len(fractional_part) - exponent
    if decimal_places <= 0:
        return Number(fmpq(digits * 10**-decimal_places))
    numerator, denominator = digits, 10**decimal_places
    if abs(digits) >= MIN_SNAPPED_DIGITS and _is_near_simple_fraction(numerator, denominator):
        value = Fraction(numerator, denominator)
        simple_fraction = value.limit_denominator(MAX_SIMPLE_DENOMINATOR)
        if abs(simple_fraction - value) * 2**SNAP_PRECISION_BITS <= abs(value):
            numerator, denominator = simple_fraction.as_integer_ratio()
    return Number(fmpq(numerator, denominator), decimal_places)


def _is_near_simple_fraction(numerator: int, denominator: int) -> bool:
    """Return False if no simple fraction is close. Much faster than `limit_denominator`.

    Euclid's algorithm minimises |q · numerator − p · denominator| over q ≤ MAX_SIMPLE_DENOMINATOR,
    which rules out nearly every float of measured data.
    """
    divisor, remainder = denominator, numerator % denominator
    previous_denominator, convergent_denominator = 0, 1
    while remainder:
        quotient, next_remainder = divmod(divisor, remainder)
        next_denominator = previous_denominator + quotient * convergent_denominator
        if next_denominator > MAX_SIMPLE_DENOMINATOR:
            break
        previous_denominator, convergent_denominator = convergent_denominator, next_denominator
        divisor, remainder = remainder, next_remainder
    return remainder << SNAP_PRECISION_BITS <= abs(numerator) * MAX_SIMPLE_DENOMINATOR
