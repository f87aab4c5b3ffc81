"""A result's values as a table of plain text, for a terminal or a notebook."""

from decimal import ROUND_UP, Context
from typing import Protocol

from solver.core.number_formatting import format_decimals, format_fractions, list_numbers
from solver.model.model import Model
from solver.model.sparse_matrix import Mask
from solver.model.tables import format_model_summary
from solver.notebook.tables import Column, Table
from solver.numerics.solution import ExtendedValues

MAX_DECIMAL_PLACES = 6
UNNAMED_ACTION = "(unnamed)"


class ResultLike(Protocol):
    """The attributes of `Result` that a table reads. `result.py` imports this module."""

    @property
    def model(self) -> Model: ...
    @property
    def extended_values(self) -> ExtendedValues: ...
    @property
    def error_bound(self) -> float: ...
    @property
    def best_rows(self) -> Mask | None: ...


def build_values_table(result: ResultLike, max_rows: int | None = None) -> Table:
    """Tabulate the first `max_rows` values, with the optimal actions if `result` has them."""
    model, best_rows = result.model, result.best_rows
    states = model.states[:max_rows]
    heading = "Policy's value" if best_rows is None else "Optimal value"
    value_column = build_value_column(heading if model.has_choices else "Value", result, max_rows)
    columns = [Column("State", states), value_column]
    fractions = format_fractions(result.extended_values, max_rows)
    if any("/" in fraction for fraction in fractions):
        columns.append(Column("Exactly", fractions, numeric=True))
    if best_rows is not None and any(model.actions):
        columns.append(Column("Best actions", _format_best_actions(model, best_rows, len(states))))
    if result.extended_values.exact:
        accuracy = "Solved exactly."
    else:
        accuracy = f"Solved to within {_format_error_bound(result.error_bound)}."
    summary = format_model_summary(model.mdp, model.title, model.sign)
    return Table(f"{summary} {accuracy}", columns, len(model.states) - len(states))


def build_value_column(heading: str, result: ResultLike, max_rows: int | None = None) -> Column:
    values = list_numbers(result.extended_values, max_rows)
    return Column(heading, format_decimals(values, MAX_DECIMAL_PLACES), numeric=True)


def _format_best_actions(model: Model, best_rows: Mask, state_count: int) -> list[str]:
    first_row = model.mdp.first_row
    return [
        "(terminal)"
        if model.terminal[state]
        else ", ".join(
            model.actions[row] or UNNAMED_ACTION
            for row in range(first_row[state], first_row[state + 1])
            if best_rows[row]
        )
        for state in range(state_count)
    ]


def _format_error_bound(error_bound: float) -> str:
    """Round up to one significant digit, so that the result is still an upper bound."""
    return f"{Context(prec=1, rounding=ROUND_UP).create_decimal(error_bound):g}"
