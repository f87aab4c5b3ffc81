"""Real algebraic numbers: roots of polynomials, isolated and compared without rounding.

Descartes' rule of signs bounds the number of roots in an interval, and bisection makes the bound
0 or 1 (Collins and Akritas, Polynomial real root isolation using Descartes' rule of signs, 1976).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import ne

from flint import fmpq, fmpq_poly, fmpz_poly

FLOAT_BITS = 60
# The bisections that narrow an interval around a root, which excludes most other roots from it.
NARROWING_STEPS = 8
NEGATED_VARIABLE = fmpz_poly([0, -1])


@dataclass(frozen=True, eq=False)
class Root:
    """The unique root of an irreducible polynomial in [`low`, `high`], a point if rational."""

    polynomial: fmpz_poly
    low: fmpq
    high: fmpq

    @classmethod
    def from_fraction(cls, value: fmpq) -> "Root":
        return cls(fmpz_poly([-value.p, value.q]), value, value)

    @property
    def fraction(self) -> fmpq | None:
        """The root itself, if it is rational."""
        return self.low if self.low == self.high else None

    def __float__(self) -> float:
        root = self
        while (root.high - root.low) * 2**FLOAT_BITS > abs(root.high):
            root = root.bisect_interval(NARROWING_STEPS)
        return float(root.high)

    def __neg__(self) -> "Root":
        return Root(self.polynomial(NEGATED_VARIABLE), -self.high, -self.low)

    def __lt__(self, other: "Root") -> bool:
        if self._is_equal(other):
            return False
        first, second = self, other
        while first.low <= second.high and second.low <= first.high:
            first, second = first.bisect_interval(), second.bisect_interval()
        return first.low < second.low

    def bisect_interval(self, step_count: int = 1) -> "Root":
        """Return the same root, in an interval that has been halved `step_count` times."""
        polynomial, low, high = fmpq_poly(self.polynomial), self.low, self.high
        is_positive_at_high = polynomial(high) > 0
        for _ in range(step_count):
            middle = (low + high) / 2
            if (polynomial(middle) > 0) == is_positive_at_high:
                high = middle
            else:
                low = middle
        return Root(self.polynomial, low, high)

    def _is_equal(self, other: "Root") -> bool:
        low, high = max(self.low, other.low), min(self.high, other.high)
        return (
            low <= high
            and self.polynomial in (other.polynomial, -other.polynomial)
            and self.polynomial(low) * self.polynomial(high) <= 0
        )


def find_point_above(start: Root, end: Root) -> fmpq:
    """Return a fraction with few digits in about the first eighth of (`start`, `end`)."""
    while (end.low - start.high) <= 8 * (start.high - start.low):
        start, end = start.bisect_interval(), end.bisect_interval()
    width = end.low - start.high
    step = fmpq(2) ** (width.p.bit_length() - width.q.bit_length() - 3)
    return ((start.high / step).floor() + 1) * step


def find_adjacent_roots(
    polynomials: Sequence[fmpz_poly], point: fmpq, start: Root, end: Root
) -> tuple[Root, Root]:
    """Return the nearest roots of any of `polynomials` below and above `point`, which is no root.

    The results are limited to [`start`, `end`]. Factoring is the most expensive step, so the
    interval is first narrowed until few polynomials can have a root in it.
    """
    low, high = start.low, end.high
    for polynomial in polynomials:
        positive = fmpq_poly(polynomial if polynomial(point) > 0 else -polynomial)
        low, high = (_approach_sign_change(positive, point, bound) for bound in (low, high))
    candidates = [entry for entry in polynomials if _count_sign_variations(entry, low, high)]
    reflections = [polynomial(NEGATED_VARIABLE) for polynomial in candidates]
    return (
        -_find_next_root(reflections, -point, -low, -start),
        _find_next_root(candidates, point, high, end),
    )


def _approach_sign_change(polynomial: fmpq_poly, point: fmpq, bound: fmpq) -> fmpq:
    """Return `bound`, or a nearer number where `polynomial`, positive at `point`, is negative."""
    if polynomial(bound) <= 0:
        for _ in range(NARROWING_STEPS):
            middle = (point + bound) / 2
            if polynomial(middle) < 0:
                bound = middle
            else:
                point = middle
    return bound


def _find_next_root(polynomials: Iterable[fmpz_poly], low: fmpq, high: fmpq, end: Root) -> Root:
    """Return the least of `end` and the roots of `polynomials` in (`low`, `high`)."""
    for polynomial in polynomials:
        high = min(high, end.high)
        # `end` is often a root of `polynomial` too, and division is far cheaper than factoring.
        quotient, remainder = divmod(polynomial, end.polynomial)
        factors, cofactor = ([], polynomial) if remainder else ([end.polynomial], quotient)
        if _count_sign_variations(cofactor, low, high):
            factors += (factor for factor, _ in cofactor.factor()[1])
        for factor in factors:
            if (root := _find_first_root(factor, low, high)) and root < end:
                end = root
    return end


def _find_first_root(irreducible: fmpz_poly, low: fmpq, high: fmpq) -> Root | None:
    if irreducible.degree() == 1:
        value = fmpq(-irreducible[0], irreducible[1])
        return Root.from_fraction(value) if low < value < high else None
    intervals = [(low, high)]
    while intervals:
        low, high = intervals.pop()
        max_root_count = _count_sign_variations(irreducible, low, high)
        if max_root_count == 1:
            return Root(irreducible, low, high).bisect_interval(NARROWING_STEPS)
        if max_root_count > 1:
            # An irreducible polynomial of degree > 1 has no rational root, such as the midpoint.
            middle = (low + high) / 2
            intervals += [(middle, high), (low, middle)]
    return None


def _count_sign_variations(polynomial: fmpz_poly, low: fmpq, high: fmpq) -> int:
    """Bound the root count in (`low`, `high`) by mapping it to (0, ∞), for Descartes' rule."""
    on_unit_interval = fmpq_poly(polynomial)(fmpq_poly([low, high - low])).numer()
    on_positives = fmpz_poly(on_unit_interval.coeffs()[::-1])(fmpz_poly([1, 1]))
    signs = [coefficient > 0 for coefficient in on_positives.coeffs() if coefficient]
    return sum(map(ne, signs, signs[1:]))
