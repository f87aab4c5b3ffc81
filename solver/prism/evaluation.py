"""Evaluates terms in many states at once, exactly, with the column arithmetic of rules."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from solver import limits
from solver.diagnostics import TooLargeError
from solver.document.expressions.evaluation import ScalarArithmetic, evaluate_expression
from solver.document.expressions.tree import ExpressionError
from solver.document.numbers import ONE, ZERO
from solver.prism.binding import Term
from solver.rules.arithmetic import ColumnArithmetic, RowError
from solver.rules.budget import Budget
from solver.rules.columns import Array, Column, ScaledColumn, build_constant

# The fixed cost of one operation on columns, in the units of a `Budget`.
OPERATION_COST = 1000
MAX_EXACT_LOGARITHM = 1000
# By operator: the comparison with 0 that an invalid divisor satisfies, and the error.
INVALID_DIVISORS = {"/": ("==", "divides by zero"), "mod": ("<=", "takes mod of a divisor below 1")}


class EvaluationBudget(Budget):
    """The budget for the text under `key`: "prism" or "property"."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self._key = key

    def _make_work_error(self) -> TooLargeError:
        subject = "property" if self._key == "property" else "PRISM model"
        message = f"The {subject} needs too many operations to evaluate."
        return limits.GENERATED_TRANSITIONS.make_error(message, [self._key])


@dataclass
class Context:
    """What every evaluation of one model shares.

    Attributes:
        formulas: The `formulas` of the binder.
        constants: The value of each constant, as an element of `scalars`.
    """

    formulas: Mapping[str, Term]
    constants: dict[str, Any]
    scalars: ScalarArithmetic[Any]
    budget: Budget
    _columns: dict[str, Column] = field(default_factory=dict)

    def get_constant_column(self, value: Any) -> Column:
        if (key := str(value)) not in self._columns:
            self._columns[key] = build_constant(value)
        return self._columns[key]


class TermValues(NamedTuple):
    """A term's value in each row. It is arbitrary in the rows `undefined`, as `reason` explains."""

    column: Column
    undefined: Array
    reason: str


class StateTable:
    """`row_count` states. `read_variable` returns the column of a state variable."""

    def __init__(
        self, context: Context, row_count: int, read_variable: Callable[[str], Column]
    ) -> None:
        self.context, self.row_count, self._read_variable = context, row_count, read_variable
        self.arithmetic = ColumnArithmetic(context.scalars, context.budget, row_count)
        self._values: dict[str, TermValues] = {}

    def evaluate_term(self, term: Term) -> TermValues:
        arithmetic = _PartialArithmetic(self)
        variables: Any = arithmetic
        column = evaluate_expression(term.tree, variables, arithmetic)
        return TermValues(column, arithmetic.undefined, arithmetic.reason)

    def resolve_name(self, name: str) -> TermValues:
        """Return the values of a variable, a constant or a formula, which is evaluated once."""
        context = self.context
        if name not in self._values:
            if name in context.formulas:
                self._values[name] = self.evaluate_term(context.formulas[name])
            elif name in context.constants:
                column = context.get_constant_column(context.constants[name])
                self._values[name] = TermValues(column, np.array(False), "")
            else:
                self._values[name] = TermValues(self._read_variable(name), np.array(False), "")
        return self._values[name]


class _PartialArithmetic(ColumnArithmetic):
    """Records the rows in which an operation is undefined, where its base class raises.

    A table over all values of some variables includes states that the model never reaches.
    It also maps names to columns, since a formula is undefined only where its branch is taken.
    """

    def __init__(self, table: StateTable) -> None:
        super().__init__(table.context.scalars, table.context.budget, table.row_count)
        self._table = table
        self.undefined: Array = np.zeros(table.row_count, dtype=bool)
        self.reason = ""

    def __getitem__(self, name: str) -> Column:
        values = self._table.resolve_name(name)
        if values.reason:
            self._mark_undefined(values.undefined, values.reason)
        return values.column

    def convert_constant(self, constant: fmpq) -> Column:
        return self._table.context.get_constant_column(constant)

    def apply_operator(self, symbol: str, operands: Sequence[Column]) -> Column:
        self._budget.charge_work(OPERATION_COST)
        # PRISM's logarithm takes a base, unlike that of rules.
        is_logarithm = symbol == "log" and len(operands) == 2
        if symbol in INVALID_DIVISORS:
            operands = [operands[0], self._replace_invalid_divisors(symbol, operands[1])]
        try:
            if is_logarithm:
                return self.map_rows(self._compute_logarithm, operands)
            return super().apply_operator(symbol, operands)
        except RowError as error:
            reason = str(error)

        def apply_partially(*values: Any) -> Any:
            try:
                if is_logarithm:
                    return self._compute_logarithm(*values)
                return self._scalars.apply_operator(symbol, values)
            except ExpressionError:
                return None

        failures = self.map_rows(lambda *row: fmpq(int(apply_partially(*row) is None)), operands)
        self._mark_undefined(self.to_mask(failures), reason)
        return self.map_rows(lambda *row: apply_partially(*row) or ZERO, operands)

    def _replace_invalid_divisors(self, symbol: str, divisors: Column) -> Column:
        comparator, reason = INVALID_DIVISORS[symbol]
        zero, one = map(self.convert_constant, (ZERO, ONE))
        # A parameter that varies is left to the scalar arithmetic, as is its sign.
        if symbol == "/" and not isinstance(divisors, ScaledColumn):
            return divisors
        is_invalid = self.to_mask(super().apply_operator(comparator, [divisors, zero]))
        if not is_invalid.any():
            return divisors
        self._mark_undefined(is_invalid, reason)
        return self.choose_rows(is_invalid.astype(np.int64), [divisors, one])

    def _mark_undefined(self, rows: Array, reason: str) -> None:
        if (rows := rows & self._active).any():
            self.undefined |= rows
            self.reason = self.reason or reason

    def _compute_logarithm(self, value: Any, base: Any) -> Any:
        """An integer result is exact, so that rounding cannot change `floor(log(8, 2))`."""
        if isinstance(value, fmpq) and isinstance(base, fmpq) and min(value, base) > 0:
            value_log, base_log = (math.log(int(x.p)) - math.log(int(x.q)) for x in (value, base))
            exponent = round(value_log / base_log) if base_log else 0
            if base != 1 and abs(exponent) <= MAX_EXACT_LOGARITHM:
                is_small = abs(exponent) * (base.height_bits() - 1) <= value.height_bits()
                if is_small and base**exponent == value:
                    return fmpq(exponent)
        logarithms = (self._scalars.apply_operator("log", [entry]) for entry in (value, base))
        return self._scalars.divide(*logarithms)
