"""Expands each row of a table by the values of a random variable."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpz

from solver.document.distributions import SUM_TOLERANCE
from solver.rules.arithmetic import ColumnArithmetic
from solver.rules.columns import Array, Column, build_constant, build_integer_column, take_rows
from solver.rules.statements import Statement
from solver.rules.table import Table

ZERO, ONE = build_constant(fmpq(0)), build_constant(fmpq(1))
ROW_DESCRIPTION = "outcomes before merging"
# The cost of one probability from scipy.special, in the units of `Budget`.
SPECIAL_FUNCTION_COST = 8


class InexactError(Exception):
    """A probability has no exact value of a practical length, so floats are needed."""


class Draws(NamedTuple):
    """Row `rows[i]` of a table draws `values[i]` with `probabilities[i]`, which may be 0."""

    rows: Array
    values: Column
    probabilities: Array


def enumerate_draws(table: Table, statement: Statement) -> Draws:
    """Return the draws of the `random` `statement`, or raise RowError if they are undefined."""
    enumerate_distribution = DISTRIBUTIONS[statement.form]
    arguments = list(map(table.evaluate, statement.arguments))
    if any(column.keys.ndim for column in arguments):
        return enumerate_distribution(table, *arguments)
    # Every row has the same distribution, so it is computed once.
    _, values, probabilities = enumerate_distribution(Table(table.context, 1), *arguments)
    table.context.budget.check_rows(table.row_count * len(probabilities), ROW_DESCRIPTION)
    choices = np.tile(np.arange(len(probabilities)), table.row_count)
    rows = np.repeat(np.arange(table.row_count), len(probabilities))
    return Draws(rows, take_rows(values, choices), probabilities.take(choices))


def _enumerate_table(table: Table, *arguments: Column) -> Draws:
    values, probabilities = arguments[::2], list(arguments[1::2])
    arithmetic, total = table.arithmetic, ZERO
    for column in probabilities:
        _reject_where(table, column, "<", ZERO, "has the probability {}, which is negative")
        total = arithmetic.apply_operator("+", [total, column])
    if _compare(table, total, "!=", ONE).any():
        difference = arithmetic.apply_operator("-", [total, ONE])
        deviation = arithmetic.apply_operator("abs", [difference])
        invalid = _compare(table, deviation, ">", build_constant(SUM_TOLERANCE))
        table.reject_rows(invalid, total, "has probabilities that add up to {}, not 1")
        probabilities = [arithmetic.apply_operator("/", [entry, total]) for entry in probabilities]
    rows, choices = table.repeat_rows(np.array(len(values)), ROW_DESCRIPTION)
    return Draws(
        rows,
        arithmetic.choose_rows(choices, values, rows),
        np.stack([convert_to_numbers(table, entry) for entry in probabilities], axis=1).ravel(),
    )


def _enumerate_bernoulli(table: Table, p: Column) -> Draws:
    _check_probability(table, p)
    return _enumerate_table(table, ZERO, table.arithmetic.apply_operator("-", [ONE, p]), ONE, p)


def _enumerate_uniform(table: Table, low: Column, high: Column) -> Draws:
    lows, highs = table.read_integers(low, "low"), table.read_integers(high, "high")
    table.reject_rows(highs < lows, high, "has the high {}, which is below its low")
    counts = highs - lows + 1
    rows, offsets = table.repeat_rows(counts, ROW_DESCRIPTION)
    if table.context.uses_floats:
        probabilities = 1 / counts
    else:
        probabilities = np.array([fmpq(1, count) for count in counts.tolist()], dtype=object)
    return Draws(rows, build_integer_column(lows[rows] + offsets), probabilities[rows])


def _enumerate_binomial(table: Table, n: Column, p: Column) -> Draws:
    """P(k) = C(n, k) p^k (1 − p)^(n − k)."""
    _check_probability(table, p)
    rows, k, trials = _enumerate_counts(table, n, "n")
    context, values = table.context, build_integer_column(k)
    if context.uses_floats:
        q = convert_to_numbers(table, p)[rows]
        from scipy.special import gammaln, xlog1py, xlogy

        log_coefficients = gammaln(trials + 1) - gammaln(k + 1) - gammaln(trials - k + 1)
        masses = np.exp(log_coefficients + xlogy(k, q) + xlog1py(trials - k, -q))
        return Draws(rows, values, _normalize_masses(rows, masses))

    def compute_mass(n: fmpq, k: fmpq, p: Any) -> Any:
        power = context.scalars.raise_to_power
        return fmpq(fmpz.bin_uiui(int(n), int(k))) * power(p, k) * power(1 - p, n - k)

    arithmetic = ColumnArithmetic(context.scalars, context.budget, len(rows))
    operands = [build_integer_column(trials), values, take_rows(p, rows)]
    return Draws(rows, values, arithmetic.to_scalars(arithmetic.map_rows(compute_mass, operands)))


def _enumerate_poisson(table: Table, rate: Column, maximum: Column) -> Draws:
    """P(k) = e^−λ λ^k / k! for k below `maximum`, which takes the whole tail."""
    if not table.context.uses_floats:
        raise InexactError("the Poisson distribution is irrational")
    _reject_where(table, rate, "<", ZERO, "has the rate {}, which is negative")
    rates = convert_to_numbers(table, rate)
    table.reject_rows(np.isinf(rates), rate, "has a rate {}")
    rows, k, maxima = _enumerate_counts(table, maximum, "max")
    from scipy.special import gammaln, pdtrc, xlogy

    masses = np.exp(xlogy(k, rates[rows]) - rates[rows] - gammaln(k + 1))
    is_tail = k == maxima
    masses[is_tail] = np.where(k[is_tail], pdtrc(np.maximum(k[is_tail] - 1, 0), rates), 1)
    return Draws(rows, build_integer_column(k), _normalize_masses(rows, masses))


DISTRIBUTIONS: dict[str, Callable[..., Draws]] = {
    "table": _enumerate_table,
    "bernoulli": _enumerate_bernoulli,
    "uniform": _enumerate_uniform,
    "binomial": _enumerate_binomial,
    "poisson": _enumerate_poisson,
}


def convert_to_numbers(table: Table, column: Column) -> Array:
    """Return `column` in the number type of probabilities and rewards: floats or objects."""
    if table.context.uses_floats:
        return np.broadcast_to(column.to_floats(), table.row_count)
    return table.arithmetic.to_scalars(column)


def _enumerate_counts(table: Table, maximum: Column, role: str) -> tuple[Array, Array, Array]:
    """Return the row, the count k and the maximum of each draw, for k from 0 to `maximum`."""
    maxima = table.read_integers(maximum, role)
    table.reject_rows(maxima < 0, maximum, f"has the {role} {{}}, which is negative")
    rows, counts = table.repeat_rows(maxima + 1, ROW_DESCRIPTION)
    table.context.budget.charge_work(SPECIAL_FUNCTION_COST * len(rows))
    return rows, counts, maxima[rows]


def _normalize_masses(rows: Array, masses: Array) -> Array:
    return np.asarray(masses / np.bincount(rows, masses)[rows])


def _check_probability(table: Table, p: Column) -> None:
    for symbol, bound in ("<", ZERO), (">", ONE):
        _reject_where(table, p, symbol, bound, "has the probability {}, which is not from 0 to 1")


def _reject_where(table: Table, column: Column, symbol: str, bound: Column, template: str) -> None:
    table.reject_rows(_compare(table, column, symbol, bound), column, template)


def _compare(table: Table, left: Column, symbol: str, right: Column) -> Array:
    return table.arithmetic.to_mask(table.arithmetic.apply_operator(symbol, [left, right]))
