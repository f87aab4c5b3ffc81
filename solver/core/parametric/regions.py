"""Partitions the range of one parameter into intervals with constant optimal actions, exactly.

The model is solved at a rational point, and a certificate extends the result to the nearest roots
of its guards. The rest of the range is covered likewise, so no interval is skipped, however narrow.
An outer partition of the same kind finds the pieces on which the model is valid, and on which its
numbers are fixed rational functions.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from time import thread_time
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from flint import fmpq, fmpq_poly, fmpz_poly

from solver.core.parametric.certificates import generate_guards
from solver.core.parametric.family import Family
from solver.core.parametric.polynomial_systems import PolynomialRow, build_polynomial_rows
from solver.core.parametric.rational_functions import (
    LocalArithmetic,
    NotRationalError,
    RationalFunction,
)
from solver.core.parametric.roots import Root, find_adjacent_roots, find_point_above
from solver.core.solving import solve_mdp
from solver.document.expressions.rational import RationalArithmetic
from solver.document.expressions.tree import ExpressionError
from solver.model.sparse_matrix import Indices
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.linear_system import FloatPrecisionError
from solver.numerics.policy_iteration import run_policy_iteration
from solver.numerics.precision import MIN_WARM_START_STATES, is_exact_solve_feasible
from solver.numerics.solution import Decisions, ExtendedValues, Solution, find_optimal_rows

Content = TypeVar("Content")
Certifier = Callable[[fmpq], tuple[Content, Iterable[fmpq_poly]]]

MAX_EXACT_STATES = 256
# The degree of a policy's polynomials.
MAX_EXACT_DEGREE = 128
# The size of those polynomials is about rows × degree × states × bits per probability.
MAX_EXACT_WORK = 256 * 64**2 * 16
# floor(1/p) has infinitely many pieces.
MAX_CERTIFICATES = 2000
VARIABLE = RationalFunction.from_polynomial(fmpq_poly([0, 1]))


class SearchAbortedError(Exception):
    """The exact search cannot continue. The message is a clause that gives the cause."""


@dataclass(frozen=True)
class Region(Generic[Content]):
    """The open interval from `start` to `end`, with what was computed at `point`.

    `point` is inside the interval, or is the origin of the search at one of its ends.
    """

    start: Root
    end: Root
    point: fmpq
    content: Content


class InvalidModel(NamedTuple):
    """The model is invalid. `cause` is a clause that says why."""

    cause: str


class RegionSearch:
    """The regions of a one-parameter `family`, until `thread_time` passes `deadline`.

    Searches that start at `origin` share its certificates, whichever their direction.
    """

    def __init__(
        self, family: Family, deadline: float = math.inf, origin: fmpq | None = None
    ) -> None:
        self._family, self._deadline, self._origin = family, deadline, origin
        self._origin_certificates: dict[str, tuple[Any, list[fmpz_poly]]] = {}
        self._certificate_count = 0
        self._is_descending = False
        self._policy: Indices | None = None

    def iterate_regions(
        self, start: fmpq, end: fmpq
    ) -> Iterator[Region[Solution] | Region[InvalidModel]]:
        """Yield adjacent regions from `start` to `end`, in descending order if `end` < `start`.

        Each solution maximises the rewards times the model's `sign`. Neighbours may have the same
        optimal actions.

        Raises:
            SearchAbortedError: The model is too large or not rational, or the deadline has passed.
        """
        model = self._family.model
        if not (model.mdp.exact or model.is_irrational) or len(model.states) > MAX_EXACT_STATES:
            raise SearchAbortedError("This model is large")
        self._is_descending = end < start
        low, high = map(Root.from_fraction, sorted((start, end)))
        origin = start if start == self._origin else None
        for piece in self._cover_interval(low, high, self._certify_piece, origin, "piece"):
            if isinstance(piece.content, InvalidModel):
                yield Region(piece.start, piece.end, piece.point, piece.content)
            else:
                certify = partial(self._certify_optimum, piece.content)
                # An origin on the boundary of two pieces has the formulas of neither.
                origin = origin if piece.point == origin else None
                yield from self._cover_interval(piece.start, piece.end, certify, origin, "optimum")

    def _cover_interval(
        self,
        low: Root,
        high: Root,
        certify: Certifier[Content],
        origin: fmpq | None,
        cache_key: str,
    ) -> Iterator[Region[Content]]:
        stack: list[Region[Content] | tuple[Root, Root]] = [(low, high)]
        is_descending = self._is_descending
        while stack:
            if isinstance(entry := stack.pop(), Region):
                yield entry
                continue
            low, high = entry
            if not low < high:
                continue
            if origin is None:
                point = (
                    -find_point_above(-high, -low) if is_descending else find_point_above(low, high)
                )
                content, guards = _compute_certificate(certify, point)
            else:
                point, origin = origin, None
                if cache_key not in self._origin_certificates:
                    self._origin_certificates[cache_key] = _compute_certificate(certify, point)
                content, guards = self._origin_certificates[cache_key]
            parts: list[Region[Content] | tuple[Root, Root]]
            if all(guard(point) for guard in guards):
                start, end = find_adjacent_roots(guards, point, low, high)
                parts = [(low, start), Region(start, end, point, content), (end, high)]
            else:
                parts = [(low, Root.from_fraction(point)), (Root.from_fraction(point), high)]
            stack += parts if is_descending else reversed(parts)

    def _certify_piece(
        self, point: fmpq
    ) -> tuple[list[PolynomialRow] | InvalidModel, list[fmpq_poly]]:
        self._check_budget()
        arithmetic = LocalArithmetic([point])
        try:
            self._family.check_rational_constants()
            mdp = self._evaluate_mdp(VARIABLE, arithmetic)
        except ExpressionError as error:
            return InvalidModel(str(error)), arithmetic.guards
        except NotRationalError as error:
            raise SearchAbortedError(f"In this model, {error}") from None
        rows = build_polynomial_rows(mdp, fmpq_poly([1]))
        if not _is_search_feasible(mdp, rows):
            raise SearchAbortedError("This model is large")
        return rows, list({str(guard): guard for guard in arithmetic.guards}.values())

    def _certify_optimum(
        self, rows: list[PolynomialRow], point: fmpq
    ) -> tuple[Solution, Iterator[fmpq_poly]]:
        self._check_budget()
        try:
            mdp = self._evaluate_mdp(point, RationalArithmetic())
        except ExpressionError as error:
            raise SearchAbortedError(f"In this model, {error}") from None
        solution = self._solve_mdp(mdp)
        if not solution.values.exact:
            raise SearchAbortedError("This model is large")
        self._policy = solution.decisions.policy
        return solution, generate_guards(mdp, solution, rows)

    def _solve_mdp(self, mdp: SparseMDP) -> Solution:
        """At γ < 1, start from the previous region's policy, which is nearly optimal."""
        if self._policy is None or mdp.discount == 1 or not is_exact_solve_feasible(mdp):
            return solve_mdp(mdp)
        policy = self._policy
        if mdp.state_count >= MIN_WARM_START_STATES:
            with suppress(FloatPrecisionError):
                policy = run_policy_iteration(mdp.in_floats, policy).policy
        optimum = run_policy_iteration(mdp, policy)
        values = ExtendedValues(optimum.values, np.zeros(mdp.state_count))
        q = ExtendedValues(optimum.q, np.zeros(len(optimum.q)))
        decisions = Decisions(q, find_optimal_rows(mdp, values, q, 0.0), optimum.policy)
        return Solution(values, 0.0, lambda: decisions)

    def _evaluate_mdp(
        self, value: fmpq | RationalFunction, arithmetic: LocalArithmetic | RationalArithmetic
    ) -> SparseMDP:
        mdp = self._family.evaluate_mdp([value], arithmetic)
        return mdp if self._family.model.sign > 0 else mdp.with_rewards(-mdp.rewards)

    def _check_budget(self) -> None:
        self._certificate_count += 1
        if self._certificate_count > MAX_CERTIFICATES:
            raise SearchAbortedError(f"The range has over {MAX_CERTIFICATES:,} intervals")
        # The first piece and its first region are always computed.
        if self._certificate_count > 2 and thread_time() >= self._deadline:
            raise SearchAbortedError("The exact search reached its time limit")


def _compute_certificate(
    certify: Certifier[Content], point: fmpq
) -> tuple[Content, list[fmpz_poly]]:
    content, polynomials = certify(point)
    return content, [entry.numer() for entry in polynomials if entry.degree() > 0]


def _is_search_feasible(mdp: SparseMDP, rows: list[PolynomialRow]) -> bool:
    offsets = mdp.first_row.tolist()
    degree = sum(max(row.degree for row in rows[start:end]) for start, end in pairwise(offsets))
    denominators = {int(weight.denom()) for row in rows for weight in row.weights.values()}
    work = len(rows) * max(degree, 1) * mdp.state_count * math.lcm(*denominators).bit_length()
    return degree <= MAX_EXACT_DEGREE and work <= MAX_EXACT_WORK
