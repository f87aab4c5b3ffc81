"""Solves (I − M) v = R for polynomials in several variables, without division.

Berkowitz's algorithm gives the coefficients c_k of det(λI − M) (On computing the determinant in
small parallel time using a small number of processors, 1984). Then det(I − M) = Σ c_k, and by
Cayley and Hamilton adj(I − M) R = Σ w_k, where w_0 = R and w_k = M w_{k−1} + c_k R. Nearly every
product has an entry of M as a factor, which is far cheaper than elimination's products of minors.
"""

from collections.abc import Iterable, Mapping

import networkx as nx

from solver.core.parametric.polynomial_systems import PolynomialRow, PolynomialValues
from solver.core.parametric.rational_functions import Polynomial
from solver.diagnostics import TooLargeError

# Sparse vectors, and matrices as their columns.
Vector = dict[int, Polynomial]
Columns = Mapping[int, Vector]

# Work is counted in products of two terms with short coefficients. The limit is about 2 s.
MAX_WORK = 60_000_000
WORK_PER_OPERATION = 100
SHORT_COEFFICIENT_BITS = 200
# The determinant's terms, times the states. It bounds the cost of reducing and formatting.
MAX_RESULT_TERMS = 150_000


def make_work_limit_error(cause: str) -> TooLargeError:
    return TooLargeError.from_message(
        f"The formulas are past the work limit: {cause}. Use fewer states or parameters.",
        ["parameters"],
    )


def solve_multivariate(equations: Mapping[int, PolynomialRow], one: Polynomial) -> PolynomialValues:
    """Solve one equation for each state by Cramer's rule, in the ring of `one`.

    Raises:
        TooLargeError: The work exceeds MAX_WORK, or the result MAX_RESULT_TERMS.
    """
    columns: dict[int, Vector] = {state: {} for state in equations}
    coefficient_bits = 0
    for state, row in equations.items():
        entries = row.weights | {state: row.weights.get(state, 0) + one - row.scale}
        for target, entry in entries.items():
            if entry and target in columns:
                columns[target][state] = entry
        coefficients = (value for entry in entries.values() for value in entry.coeffs())
        coefficient_bits += max((value.height_bits() for value in coefficients), default=0)
    algebra = _MeteredAlgebra(one, MAX_WORK / (1 + coefficient_bits / SHORT_COEFFICIENT_BITS))
    characteristic = algebra.compute_characteristic_polynomial(columns)
    rewards = {state: row.reward for state, row in equations.items() if row.reward}
    numerators: Vector = dict.fromkeys(equations, one * 0)
    term: Vector = {}
    for coefficient in characteristic[:-1]:
        term = algebra.combine_vectors(
            [*((factor, columns[state]) for state, factor in term.items()), (coefficient, rewards)]
        )
        for state, entry in term.items():
            numerators[state] = numerators[state] + entry
    determinant: Polynomial = sum(characteristic[1:], one)
    if sum(max(len(entry), len(determinant)) for entry in numerators.values()) > MAX_RESULT_TERMS:
        raise make_work_limit_error(f"they have over {MAX_RESULT_TERMS:,} terms")
    return PolynomialValues(numerators, determinant)


class _MeteredAlgebra:
    """Sparse linear algebra that raises TooLargeError before it exceeds `work_limit`."""

    def __init__(self, one: Polynomial, work_limit: float) -> None:
        self._one, self._remaining_work = one, work_limit

    def combine_vectors(self, terms: Iterable[tuple[Polynomial, Vector]]) -> Vector:
        """Return Σ factor · vector over `terms`."""
        total: Vector = {}
        for factor, vector in terms:
            factor_length = len(factor)
            for index, entry in vector.items() if factor_length else ():
                self._remaining_work -= factor_length * len(entry) + WORK_PER_OPERATION
                self._check_work(0)
                if index in total:
                    total[index].iadd(factor * entry)
                else:
                    total[index] = factor * entry
        return total

    def compute_characteristic_polynomial(self, columns: Columns) -> list[Polynomial]:
        """Return the coefficients of det(λI − M) from the leading one, adding a state at a time."""
        coefficients, zero = [self._one], self._one * 0
        block: dict[int, Vector] = {}
        graph: nx.DiGraph[int] = nx.DiGraph(
            [(state, row) for state in columns for row in (state, *columns[state])]
        )
        components = {
            state: states for states in nx.strongly_connected_components(graph) for state in states
        }
        for state, column in columns.items():
            previous_remaining_work = self._remaining_work
            # The first column of the Toeplitz matrix is 1, −a, −r·c, −r·A·c, …, where A is the
            # block of earlier states, and r, c and a are the new row, column and corner.
            for earlier_state, block_column in block.items():
                if state in columns[earlier_state]:
                    block_column[state] = columns[earlier_state][state]
            vector = {row: entry for row, entry in column.items() if row in block or row == state}
            block[state] = dict(vector)
            toeplitz = [self._one, -vector.pop(state, zero)]
            while vector and len(toeplitz) <= len(block):
                vector = self.combine_vectors((entry, block[row]) for row, entry in vector.items())
                toeplitz.append(-vector.pop(state, zero))
            products = self.combine_vectors(
                (entry, dict(enumerate(coefficients[: len(block) + 1 - shift], shift)))
                for shift, entry in enumerate(toeplitz)
            )
            coefficients = [products.get(index, zero) for index in range(len(block) + 1)]
            # A step costs more as its component grows, so this estimate is low, yet refuses early.
            step_work = previous_remaining_work - self._remaining_work
            self._check_work(step_work * len(components[state] - block.keys()))
        return coefficients

    def _check_work(self, expected_work: float) -> None:
        if self._remaining_work < expected_work:
            raise make_work_limit_error("they would take too long to compute")
