"""Builds a document from a transition table, including its state, policy and setting columns."""

from collections.abc import Iterator
from typing import Any

from solver.diagnostics import Diagnostic, DocumentPath, ModelError, quote_text
from solver.document.literals import find_literal_names
from solver.document.paths import get_entry
from solver.document.schema import Document, State
from solver.formats.expressions import parse_parameters
from solver.formats.results import ParseResult, create_document
from solver.formats.sheets.cells import Line
from solver.formats.sheets.escaping import unescape_cell
from solver.formats.sheets.names import infer_state_order
from solver.formats.sheets.number_cells import (
    describe_number_error,
    disambiguate_number,
    parse_cell_value,
)
from solver.formats.sheets.transition_list import Row
from solver.formats.sheets.transition_table import TransitionTable, parse_transition_table
from solver.formats.sheets.vocabulary import BOOLEAN_VALUES, Field
from solver.model.sources.environment import END_STATE

ENUM_VALUES: dict[Field, dict[str, Any]] = {
    "terminal": BOOLEAN_VALUES,
    "is start": BOOLEAN_VALUES,
    "objective": {"max": "max", "min": "min"},
}
NUMERIC_FIELDS = ("state reward", "policy", "discount")
SETTING_FIELDS = ("discount", "objective", "model title", "model description", "model parameters")


def parse_table(lines: list[Line]) -> ParseResult:
    """Convert a transition table. States with a row of their own precede `infer_state_order`."""
    table = parse_transition_table(lines)
    rows, terminal_states = _apply_termination_flags(table)
    transition_list = table.build_transition_list(rows)
    used_states = infer_state_order([(row.source, row.target) for row in table.rows if row.target])
    states: list[State] = [
        {"name": name, "terminal": True} if name in terminal_states else {"name": name}
        for name in dict.fromkeys([*table.declared_states, *used_states, *terminal_states])
    ]
    document = create_document(states, transition_list.transitions)
    problems = [*transition_list.problems, *_apply_extra_columns(document, table)]
    problems = [problem for problem in problems if not _uses_parameter(document, problem)]
    notes = [*table.notes, *transition_list.notes]
    parse_result = ParseResult(document, notes, problems, transition_list.line_numbers)
    return parse_result.apply_cost_objective() if table.has_costs else parse_result


def _apply_termination_flags(table: TransitionTable) -> tuple[list[Row], set[str]]:
    """Return the rows and terminal states that result from the `terminal` flags of transitions.

    As in Gymnasium, a flag ends the episode on that transition. Its target is terminal if it has
    only flagged loops without a reward. Otherwise the transition is redirected to an added state.
    """
    if "terminal" not in table.extra_fields:
        return table.rows, set()
    transition_rows = [row for row in table.rows if row.target]
    flags = [
        BOOLEAN_VALUES.get(table.get_cell(row.line, "terminal").lower()) for row in transition_rows
    ]
    flagged_rows = list(zip(transition_rows, flags, strict=True))
    active_states = {
        row.source
        for row, flag in flagged_rows
        if not flag or row.source != row.target or parse_cell_value(row.reward or "0") != 0
    }
    names = {name for row in table.rows for name in (row.source, row.target)}
    end_state = END_STATE
    while end_state in names:
        end_state += "'"
    rows = [
        row._replace(target=end_state) if flag and row.target in active_states else row
        for row, flag in flagged_rows
        if row.source in active_states
    ]
    terminal_states = {row.target for row, flag in flagged_rows if flag} - active_states
    return rows, terminal_states | {end_state} & {row.target for row in rows}


def _uses_parameter(document: Document, problem: Diagnostic) -> bool:
    """Return True if `problem` is about a cell such as 1-eps, which only resembles a date."""
    literal = get_entry(document, problem["path"])
    return not document.get("parameters", {}).keys().isdisjoint(find_literal_names(literal))


def _apply_extra_columns(document: Document, table: TransitionTable) -> list[Diagnostic]:
    """Copy the extra columns into `document`, and return the recoverable errors."""
    errors: list[Diagnostic] = []
    problems: list[Diagnostic] = []
    first_values: dict[tuple[str | int, ...], tuple[Line, Any]] = {}
    has_start_probabilities = "is start" in table.extra_fields and any(
        _is_start_probability(table.get_cell(row[0], "is start")) for row in table.rows
    )
    for line, field, path in _iter_extra_cells(document, table):
        cell = table.get_cell(line, field)
        is_numeric = field in NUMERIC_FIELDS or (
            field == "is start" and has_start_probabilities and not cell.isalpha()
        )
        value: Any = disambiguate_number(cell, table.comma) if is_numeric else unescape_cell(cell)
        if (
            not is_numeric
            and field in ENUM_VALUES
            and (value := ENUM_VALUES[field].get(cell.lower())) is None
        ):
            choices = "max or min" if field == "objective" else "yes or no"
            message = f"has {quote_text(cell)} under {quote_text(field)}. Write {choices}."
            errors.append(line.make_diagnostic("bad-row", message))
            continue
        first_line, first_value = first_values.setdefault(tuple(path), (line, value))
        if first_value != value:
            message = (
                f"has {quote_text(cell)} under {quote_text(field)}, "
                f"unlike line {first_line.number}."
            )
            errors.append(line.make_diagnostic("bad-row", message))
        elif first_line is line and field == "model parameters":
            document["parameters"] = parse_parameters(value)
        elif first_line is line and value:
            _set_at_path(document, path, value)
            if is_numeric and (number_error := describe_number_error(field, value)):
                problems.append(line.make_diagnostic("bad-number", number_error, path))
    if errors:
        raise ModelError(errors)
    return problems


def _is_start_probability(cell: str) -> bool:
    """Return True for an expression, or a number other than 0 and 1 (no and yes)."""
    return cell not in BOOLEAN_VALUES and bool(cell) and not cell.isalpha()


def _iter_extra_cells(
    document: Document, table: TransitionTable
) -> Iterator[tuple[Line, Field, DocumentPath]]:
    """Yield the line, field and document path of each non-empty cell in the extra columns."""
    state_indices = {state["name"]: index for index, state in enumerate(document["states"])}
    for field in table.extra_fields:
        for line, state, action, target, _, _ in table.iter_filled_rows(field):
            if field in SETTING_FIELDS:
                yield line, field, [field.split()[-1]]
            elif field == "policy":
                yield line, field, [field, state, action]
            elif field == "terminal" and target:
                if table.get_cell(line, field).lower() not in BOOLEAN_VALUES:
                    yield line, field, []  # Reported as invalid. Valid flags are already applied.
            else:
                yield line, field, ["states", state_indices[state], field.split()[-1]]


def _set_at_path(container: Any, path: DocumentPath, value: object) -> None:
    for key in path[:-1]:
        container = container.setdefault(key, {}) if isinstance(container, dict) else container[key]
    container[path[-1]] = value
