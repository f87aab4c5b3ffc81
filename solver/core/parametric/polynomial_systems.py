"""Bellman equations with polynomial coefficients, and their solution in one variable."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count, islice, pairwise
from operator import mul
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz_poly

from solver.core.parametric.rational_functions import (
    Formula,
    Polynomial,
    RationalFunction,
    split_formula,
)
from solver.model.sparse_mdp import SparseMDP


class PolynomialRow(NamedTuple):
    """The equation `scale` · q = `reward` + Σ `weights[t]` · v(t) of a state-action pair."""

    scale: Polynomial
    reward: Polynomial
    weights: dict[int, Polynomial]

    @property
    def degree(self) -> int:
        """The highest degree of the coefficients of q and v, which must be univariate."""
        return int(max(entry.degree() for entry in (self.scale, *self.weights.values())))


class PolynomialValues(NamedTuple):
    """The values v(s) = `numerators[s]` / `determinant`. Other states have the value 0."""

    numerators: dict[int, Polynomial]
    determinant: Polynomial


def merge_outcomes(mdp: SparseMDP) -> Iterator[dict[int, Formula]]:
    """Yield each row's total probability by next state."""
    matrix, columns = mdp.transitions, mdp.transitions.columns.tolist()
    for start, end in pairwise(matrix.starts.tolist()):
        probabilities: dict[int, Formula] = defaultdict(fmpq)
        for column, probability in zip(columns[start:end], matrix.entries[start:end], strict=True):
            probabilities[column] += probability
        yield probabilities


def build_polynomial_rows(mdp: SparseMDP, one: Polynomial) -> list[PolynomialRow]:
    """Clear the denominators of each row of `mdp`, whose numbers are formulas in `one`'s ring."""
    rows = []
    for reward, probabilities in zip(mdp.rewards, merge_outcomes(mdp), strict=True):
        formulas = [reward, *(mdp.discount * entry for entry in probabilities.values())]
        scale = one
        for formula in formulas:
            if isinstance(formula, RationalFunction) and not formula.denominator.is_one():
                scale = scale * (formula.denominator / scale.gcd(formula.denominator))
        scaled_reward, *weights = (
            scale / denominator * numerator
            for numerator, denominator in map(split_formula, formulas)
        )
        rows.append(
            PolynomialRow(scale, scaled_reward, dict(zip(probabilities, weights, strict=True)))
        )
    return rows


def solve_univariate(equations: Mapping[int, PolynomialRow]) -> PolynomialValues:
    """Solve one equation for each state by Cramer's rule. The determinant must not be 0."""
    indices = {state: index for index, state in enumerate(equations)}
    rows = [
        row._replace(weights={indices[t]: w for t, w in row.weights.items() if t in indices})
        for row in equations.values()
    ]
    if not rows:
        return PolynomialValues({}, fmpq_poly([1]))
    is_discounting = all(
        row.scale == 1
        and row.reward.degree() < 1
        and row.degree <= 1
        and not any(w[0] for w in row.weights.values())
        for row in rows
    )
    solve_rows = _solve_by_series if is_discounting else _solve_by_interpolation
    determinant, *numerators = solve_rows(rows)
    return PolynomialValues(dict(zip(equations, numerators, strict=True)), determinant)


def compute_advantage(row: PolynomialRow, state: int, values: PolynomialValues) -> Polynomial:
    """Return q − v(`state`) for `row`, times its scale and the determinant."""
    advantage = row.reward * values.determinant - row.scale * values.numerators.get(state, 0)
    for target, weight in row.weights.items():
        advantage += weight * values.numerators.get(target, 0)
    return advantage


def _solve_by_series(rows: Sequence[PolynomialRow]) -> list[fmpq_poly]:
    """Solve v = R + xPv for constant P and R, several times faster than by interpolation.

    det(I − xP) = Σ c_k x^k, and det(I − xP) · v = Σ w_k x^k has degree below the state count, where
    w_0 = R and w_k = P w_{k−1} + c_k R. Clearing the denominators of P and R first avoids gcds.
    """
    size = len(rows)
    probabilities = fmpq_mat(size, size)
    for index, row in enumerate(rows):
        for column, weight in row.weights.items():
            probabilities[index, column] = weight[1]
    matrix, scale = probabilities.numer_denom()
    rewards, reward_scale = fmpq_mat(size, 1, [row.reward[0] for row in rows]).numer_denom()
    # These coefficients and terms are scale^k times c_k and w_k.
    coefficients, terms = matrix.charpoly().coeffs()[::-1], [rewards]
    for coefficient in coefficients[1:-1]:
        terms.append(matrix * terms[-1] + rewards * coefficient)
    powers = [scale ** (size - degree) for degree in range(size + 1)]
    series = zip(*(term.entries() for term in map(mul, terms, powers)), strict=True)
    return [
        fmpq_poly(list(map(mul, coefficients, powers)), powers[0]),
        *(fmpq_poly(fmpz_poly(list(entry)), powers[0] * reward_scale) for entry in series),
    ]


def _solve_by_interpolation(rows: Sequence[PolynomialRow]) -> list[fmpq_poly]:
    """Solve in fractions at enough integers to determine the determinant and the numerators."""
    max_degree = sum(row.degree for row in rows) + max(0, *(row.reward.degree() for row in rows))
    points, samples = zip(*islice(_iter_samples(rows), max_degree + 1), strict=True)
    coefficients = _invert_vandermonde(points) * fmpq_mat(list(samples))
    return [fmpq_poly(column) for column in coefficients.transpose().tolist()]


def _iter_samples(rows: Sequence[PolynomialRow]) -> Iterator[tuple[int, list[fmpq]]]:
    """Yield x = 1, −1, 2, …, with the determinant and the numerators, skipping singular points."""
    size = len(rows)
    for point in (sign * magnitude for magnitude in count(1) for sign in (1, -1)):
        matrix = fmpq_mat(size, size)
        for index, row in enumerate(rows):
            matrix[index, index] = row.scale(point)
            for column, weight in row.weights.items():
                matrix[index, column] -= weight(point)
        if determinant := matrix.det():
            rewards = fmpq_mat(size, 1, [row.reward(point) * determinant for row in rows])
            yield point, [determinant, *matrix.solve(rewards).entries()]


@lru_cache(maxsize=16)
def _invert_vandermonde(points: tuple[int, ...]) -> fmpq_mat:
    """Return the matrix from values at `points` to coefficients: Lagrange's basis as columns."""
    product = fmpq_poly([1])
    for point in points:
        product *= fmpq_poly([-point, 1])
    quotients = (product // fmpq_poly([-point, 1]) for point in points)
    basis = [
        (quotient / quotient(point)).coeffs()
        for quotient, point in zip(quotients, points, strict=True)
    ]
    return fmpq_mat(basis).transpose()
