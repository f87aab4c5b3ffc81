"""A table with a column for each variable, on which statements are evaluated."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from flint import fmpq

from solver.diagnostics import ModelError, TooLargeError, format_list
from solver.document.expressions.evaluation import ScalarArithmetic, evaluate_expression
from solver.document.expressions.tree import Expression, find_names
from solver.document.numbers import MAX_MAGNITUDE, format_abbreviated, format_number
from solver.rules.arithmetic import ColumnArithmetic, RowError
from solver.rules.budget import Budget
from solver.rules.columns import Array, Column, build_constant, repeat_rows, take_rows
from solver.rules.program import Program, Stage
from solver.rules.statements import Statement, make_rule_problem


@dataclass
class Context:
    """The inputs of one generation.

    Attributes:
        parameters: The value of each parameter, as an element of `scalars`.
        uses_floats: Whether probabilities and rewards are rounded to floats. Variables never are.
        keeps_rewards: Whether outcomes that differ only in their reward stay apart.
    """

    program: Program
    parameters: Mapping[str, Any]
    scalars: ScalarArithmetic[Any]
    budget: Budget
    uses_floats: bool
    keeps_rewards: bool

    def format_value(self, variable: str, value: Any) -> str:
        """Format a `value` of `variable` as it is written in the names of states and actions."""
        if variable in self.program.named_variables:
            return list(self.program.named_values)[int(value)]
        return str(value) if value.q == 1 or abs(value) > MAX_MAGNITUDE else format_number(value)


@dataclass
class Table:
    """`row_count` combinations of values. Row i extends row `parent_rows[i]` of a `parent`."""

    context: Context
    row_count: int
    columns: dict[str, Column] = field(default_factory=dict)
    parent: "Table | None" = None
    parent_rows: Array = field(default_factory=lambda: np.zeros(0, dtype=np.int64))

    @property
    def arithmetic(self) -> ColumnArithmetic:
        return ColumnArithmetic(self.context.scalars, self.context.budget, self.row_count)

    def take_rows(self, rows: Array) -> "Table":
        self.context.budget.charge_work(len(rows) * (len(self.columns) + 1))
        columns = {name: take_rows(column, rows) for name, column in self.columns.items()}
        parent_rows = self.parent_rows[rows] if self.parent else self.parent_rows
        return Table(self.context, len(rows), columns, self.parent, parent_rows)

    def repeat_rows(self, counts: Array, noun: str) -> tuple[Array, Array]:
        """Call `columns.repeat_rows`, if the limit admits that many `noun`."""
        counts = np.broadcast_to(counts, self.row_count)
        self.context.budget.check_rows(int(counts.sum(dtype=float)), noun)
        return repeat_rows(counts)

    def get_column(self, name: str) -> Column:
        """Return the values of `name`. A `let` is evaluated on first use."""
        context, program = self.context, self.context.program
        if name in self.columns:
            return self.columns[name]
        if name in program.named_values:
            return build_constant(fmpq(program.named_values[name]))
        if name not in program.definitions:
            return build_constant(context.parameters[name])
        if self.parent and program.stages[name] < Stage.RANDOM:
            context.budget.charge_work(self.row_count)
            return take_rows(self.parent.get_column(name), self.parent_rows)
        for statement in program.find_dependencies([name]):
            if statement.keyword == "let" and statement.name not in self.columns:
                with self.locate_errors(statement):
                    self.columns[statement.name] = self.evaluate(statement.arguments[0])
        return self.columns[name]

    def evaluate(self, expression: Expression) -> Column:
        """Return the value of `expression` in each row, or raise RowError."""
        variables = {name: self.get_column(name) for name in find_names(expression)}
        return evaluate_expression(expression, variables, self.arithmetic)

    def read_integers(self, column: Column, role: str) -> Array:
        """Return `column`, which is the `role` of a statement, as int64, or raise RowError."""
        integers, invalid = self.arithmetic.to_integers(column)
        self.reject_rows(
            invalid, column, f"has the {role} {{}}, which must be an integer below 4e18"
        )
        return integers

    def reject_rows(
        self, invalid: Array, column: Column, template: str, variable: str = ""
    ) -> None:
        """Raise RowError at the first `invalid` row, with its value of `column` in `template`."""
        if not invalid.any():
            return
        row = int(invalid.argmax())
        [value] = column.get_scalars(np.array([row]))
        if not isinstance(value, fmpq):
            text = "of a parameter that varies"
        elif variable:
            text = self.context.format_value(variable, value)
        else:
            text = format_abbreviated(value) if abs(value) <= MAX_MAGNITUDE else "beyond ±1e100"
        raise RowError(template.replace("{}", text, 1), row if column.keys.ndim else None)

    @contextmanager
    def locate_errors(self, statement: Statement) -> Iterator[None]:
        """Convert an error in the block to a problem that names `statement` and the row."""
        try:
            yield
        except RowError as error:
            state, action, outcome = (
                [] if error.row is None else self._list_bindings(keyword, error.row)
                for keyword in ("state", "action", "random")
            )
            location = f", in state {', '.join(state)}" if state else ""
            location += f", with action {', '.join(action)}" if action else ""
            location += f", when {format_list(outcome)}" if outcome else ""
            problem = make_rule_problem(statement.span, f"{statement.subject} {error}{location}.")
            problem["states"] = [", ".join(state)] if state else []
            raise ModelError([problem]) from None
        except TooLargeError as error:
            if "span" in error.problems[0]:
                raise
            message = f"{str(error)[0].lower()}{str(error)[1:]}"
            raise TooLargeError([make_rule_problem(statement.span, message, "too-large")]) from None

    def _list_bindings(self, keyword: str, row: int) -> list[str]:
        if self.parent and keyword != "random":
            return Table._list_bindings(self.parent, keyword, int(self.parent_rows[row]))
        values = {
            statement.name: self.columns[statement.name].get_scalars(np.array([row]))[0]
            for statement in self.context.program.select_statements(keyword)
            if statement.name in self.columns
        }
        return [
            f"{name}={self.context.format_value(name, value) if isinstance(value, fmpq) else '…'}"
            for name, value in values.items()
        ]
