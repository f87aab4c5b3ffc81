"""Validates and normalises distributions: an action's outcomes, a policy, or the start."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from flint import fmpq

from solver.document.numbers import ONE, ZERO, Number, read_number

Key = TypeVar("Key")

SUM_TOLERANCE = fmpq(1, 10**9)
MAX_ROUNDING_ERROR = fmpq(1, 100)
# A float32 prints about this many decimal places or more, of which the last are noise.
FLOAT32_DECIMAL_PLACES = 7
FLOAT32_SUM_TOLERANCE = fmpq(4, 2**23)


class Distribution(NamedTuple):
    """Probabilities scaled to sum to 1, their original `total`, and whether that is acceptable."""

    probabilities: tuple[fmpq, ...]
    total: fmpq
    status: Literal["valid", "rounded", "invalid"]


def normalize_distribution(numbers: Sequence[Number | None]) -> Distribution:
    """Normalise non-negative `numbers`. Omitted ones (None) divide the remainder equally."""
    values = [number.value for number in numbers if number is not None]
    total = sum(values, ZERO)
    if omitted_count := len(numbers) - len(values):
        remainder = max(ONE - total, ZERO) / omitted_count
        values = [remainder if number is None else number.value for number in numbers]
        total = max(total, ONE)
    if total == ONE:
        return Distribution(tuple(values), total, "valid")
    probabilities = tuple([value / total for value in values] if total else values)
    deviation = abs(total - ONE)
    if deviation <= SUM_TOLERANCE:
        return Distribution(probabilities, total, "valid")
    is_rounded = _is_rounding_error(deviation, [number for number in numbers if number])
    return Distribution(probabilities, total, "rounded" if is_rounded else "invalid")


def is_distribution(probabilities: Sequence[float]) -> bool:
    """Return True if `probabilities`, read as they print, sum to 1 up to rounding."""
    if not all(0 <= probability <= 1 + float(MAX_ROUNDING_ERROR) for probability in probabilities):
        return False
    numbers = [read_number(probability) for probability in probabilities if probability]
    return normalize_distribution(numbers).status != "invalid"


def convert_to_start_marks(literals: Mapping[Key, float | str]) -> dict[Key, bool | float | str]:
    """Return the `start` entry for each key with a non-zero probability in `literals`.

    A valid uniform distribution becomes `True` marks. An invalid one is kept for validation.
    """
    numbers = {key: read_number(literal) for key, literal in literals.items()}
    support = {key: number for key, number in numbers.items() if number.value}
    is_uniform = len({number.value for number in support.values()}) == 1
    if is_uniform and normalize_distribution([*support.values()]).status != "invalid":
        return dict.fromkeys(support, True)
    return {key: literals[key] for key in support or literals}


def _is_rounding_error(deviation: fmpq, explicit_numbers: Sequence[Number]) -> bool:
    """Allow each non-zero number half a unit in the finest decimal place, or float32 noise.

    A sum that depends on parameters gets no allowance: it would hide a wrong parameter value.
    """
    decimal_places = max((number.decimal_places for number in explicit_numbers), default=0)
    nonzero_count = sum(number.value != 0 for number in explicit_numbers)
    if any(number.is_parametric for number in explicit_numbers):
        return False
    if decimal_places >= FLOAT32_DECIMAL_PLACES and deviation <= FLOAT32_SUM_TOLERANCE:
        return True
    return (
        decimal_places > 0
        and deviation <= MAX_ROUNDING_ERROR
        and deviation < fmpq(nonzero_count, 2 * 10**decimal_places)
    )
