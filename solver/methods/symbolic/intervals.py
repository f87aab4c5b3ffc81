"""The interval of each parameter in which an optimal policy and its formulas stay optimal."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from solver.core.equations.tex import format_tex_number
from solver.core.parametric.family import ParameterFamily
from solver.core.parametric.regions import InvalidModel, RegionSearch
from solver.core.parametric.roots import Root
from solver.document.expressions.tree import Name
from solver.document.expressions.typesetting import format_tex
from solver.document.numbers import MAX_MAGNITUDE, format_abbreviated, to_fraction
from solver.numerics.solution import Solution


class Bound(NamedTuple):
    """An end of an interval. `exact` is None if it is irrational."""

    value: float
    exact: Fraction | None

    def __str__(self) -> str:
        if self.exact is None:
            return f"{self.value:.6g}"
        return format_abbreviated(fmpq(*self.exact.as_integer_ratio()))


@dataclass(frozen=True)
class Interval:
    """An open interval of `parameter` within its range. A bound of None is infinite."""

    parameter: str
    low: Bound | None
    high: Bound | None

    @property
    def text(self) -> str:
        """The interval as inequalities, such as "0.6 < p < 0.95"."""
        return self._format(self.parameter, str, "∞")

    @property
    def tex(self) -> str:
        name = format_tex(Name(self.parameter))
        return self._format(name, lambda bound: format_tex_number(str(bound)), r"\infty")

    def _format(self, name: str, format_bound: Callable[[Bound], str], infinity: str) -> str:
        if self.low and self.low == self.high:
            return f"{name} = {format_bound(self.low)}"
        low = format_bound(self.low) if self.low else f"-{infinity}"
        return f"{low} < {name} < {format_bound(self.high) if self.high else infinity}"


def find_interval(
    family: ParameterFamily, is_optimal: Callable[[fmpq, Solution], bool], deadline: float
) -> Interval:
    """Extend the current value of `family`'s one parameter over regions where `is_optimal` holds.

    Raises:
        SearchAbortedError: The regions cannot be computed exactly by `deadline`.
    """
    [name], [current] = family.names, family.current_point
    low, high = family.get_bounds(name)
    limits = (
        -MAX_MAGNITUDE if low is None else min(low, current),
        MAX_MAGNITUDE if high is None else max(high, current),
    )
    bounds, search = [], RegionSearch(family, deadline, origin=current)
    for limit in limits:
        end = Root.from_fraction(current)
        for region in search.iterate_regions(current, limit):
            content = region.content
            if isinstance(content, InvalidModel) or not is_optimal(region.point, content):
                break
            end = region.start if limit < current else region.end
        fraction = None if end.fraction in family.reader.rounded_values else end.fraction
        exact = None if fraction is None else to_fraction(fraction)
        is_infinite = end.fraction is not None and abs(end.fraction) == MAX_MAGNITUDE
        bounds.append(None if is_infinite else Bound(float(end), exact))
    return Interval(name, *bounds)
