"""Parses dictionaries and lists of records that other programs write as JSON or Python literals."""

from collections.abc import Iterator
from typing import Any

from solver import limits
from solver.diagnostics import ModelError, make_diagnostic
from solver.document.validation import serialize_json
from solver.formats.results import ParseResult, create_document
from solver.formats.sheets.cells import Line, normalize_line
from solver.formats.sheets.escaping import escape_cell
from solver.formats.sheets.names import infer_state_order, merge_similar_names
from solver.formats.sheets.nested_lists import VARIABLE_ALIASES, parse_nested_lists
from solver.formats.sheets.sheet import parse_sheet
from solver.formats.sheets.source_names import STATE_VARIABLES
from solver.formats.sheets.table_document import parse_table
from solver.formats.sheets.transition_list import Row, build_matrix_transitions
from solver.formats.sheets.vocabulary import get_role

UNKNOWN_STRUCTURE_MESSAGE = (
    "This JSON is not a model. MDPboard reads its own documents, which have “format”: “mdp”, a "
    "dictionary {state: {next state: probability}} with or without a level of actions, "
    "Gymnasium's P, arrays under P and R, and a list of records with “from” and “to”."
)
MATRIX_KEYS = ("p", "t", "transitions", "matrix", "transition_matrix")
GYMNASIUM_HEADINGS = ["from", "action", "probability", "to", "reward", "terminal"]


def parse_foreign_json(data: Any) -> ParseResult:
    """Parse `data` by its structure, or raise a ModelError that lists the supported structures."""
    if isinstance(data, list) and data and all(_is_flat(record, dict) for record in data):
        return _parse_records(data)
    if isinstance(data, dict) and data:
        if data.keys() == {"columns", "index", "data"} and _is_split_frame(data):
            rows = [[name, *row] for name, row in zip(data["index"], data["data"], strict=True)]
            return parse_sheet(_convert_to_lines([["", *data["columns"]], *rows]))
        if {get_role(key) for key in data} >= {"from", "to", "probability"} and (
            records := _transpose_columns(data)
        ):
            return _parse_records(records)
        if all(isinstance(value, dict) for value in data.values()):
            return _parse_dictionary(data)
        if _is_array_bundle(data):
            lines = (f"{key} = {serialize_json(value).decode()}" for key, value in data.items())
            return parse_nested_lists("\n".join(lines))
    raise _make_structure_error()


def _make_structure_error() -> ModelError:
    return ModelError([make_diagnostic("foreign-json", UNKNOWN_STRUCTURE_MESSAGE)])


def _is_flat(value: Any, container: type | tuple[type, ...]) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return isinstance(value, container) and not any(isinstance(item, dict | list) for item in items)


def _is_split_frame(data: dict[str, Any]) -> bool:
    """Return True for what pandas writes with `orient="split"`."""
    return (
        all(isinstance(value, list) for value in data.values())
        and len(data["index"]) == len(data["data"])
        and all(_is_flat(row, list) for row in data["data"])
    )


def _is_array_bundle(data: dict[str, Any]) -> bool:
    other_keys = [key for key in data if key.lower() not in (*VARIABLE_ALIASES, *STATE_VARIABLES)]
    matrix = data[other_keys[0]] if len(other_keys) == 1 else None
    return (
        isinstance(matrix, list)
        and other_keys[0].lower() in MATRIX_KEYS
        and all(isinstance(row, list) for row in matrix)
    )


def _transpose_columns(data: dict[str, Any]) -> list[dict[str, Any]] | None:
    """Convert {heading: cells} to records. pandas writes the cells as a dictionary by index."""
    if not all(_is_flat(column, (dict, list)) for column in data.values()):
        return None
    columns = [dict(enumerate(c)) if isinstance(c, list) else c for c in data.values()]
    if any(column.keys() != columns[0].keys() for column in columns):
        return None
    return [dict(zip(data, (column[i] for column in columns), strict=True)) for i in columns[0]]


def _parse_records(records: list[dict[str, Any]]) -> ParseResult:
    headings = list(dict.fromkeys(key for record in records for key in record))
    if not {get_role(heading) for heading in headings} & {"from", "to", "probability"}:
        raise _make_structure_error()
    limits.MATRIX_ENTRIES.check_count(len(records) * len(headings), "The records have {} cells")
    rows = [[record.get(heading) for heading in headings] for record in records]
    return parse_table(_convert_to_lines([headings, *rows]))


def _parse_dictionary(data: dict[str, dict[str, Any]]) -> ParseResult:
    if not all(_is_flat(value, dict) for value in data.values()):
        state_rows = [[state, None, None, None, None, True] for state in data if not data[state]]
        rows = [GYMNASIUM_HEADINGS, *_iter_action_rows(data), *state_rows]
        return parse_table(_convert_to_lines(rows))
    entries = [(source, target, value) for source in data for target, value in data[source].items()]
    if not any(_is_number(value) for _, _, value in entries):
        raise _make_structure_error()
    limits.TRANSITIONS.check_count(len(entries), "The dictionary has {} transitions")
    line = Line(1, [])
    matrix_rows = [Row(line, s, "", t, _format_cell(value), "") for s, t, value in entries if value]
    matrix_rows = merge_similar_names(matrix_rows, data)
    # pandas writes every cell of a matrix, and by default its columns are the outer keys.
    is_complete = all(row.keys() == data.keys() for row in data.values())
    transition_list = build_matrix_transitions(
        matrix_rows, "unknown", may_be_by_columns=is_complete
    )
    unused_targets = [target for _, target, value in entries if not value]
    names = [
        *data,
        *infer_state_order([(row.source, row.target) for row in matrix_rows]),
        *unused_targets,
    ]
    document = create_document(
        [{"name": name} for name in dict.fromkeys(names)], transition_list.transitions
    )
    return ParseResult(document, transition_list.notes, transition_list.problems)


def _iter_action_rows(data: dict[str, dict[str, Any]]) -> Iterator[list[Any]]:
    """Yield rows for {state: {action: outcomes}}, under GYMNASIUM_HEADINGS."""
    for state, actions in data.items():
        for action, outcomes in actions.items():
            if _is_flat(outcomes, dict) and all(map(_is_number, outcomes.values())):
                # {state: {next state: {"probability": …}}} has the same depth, but no actions.
                if any(
                    len(key) > 1 and get_role(key) in ("probability", "reward") for key in outcomes
                ) or (action in data and data.keys().isdisjoint(outcomes)):
                    raise _make_structure_error()
                yield from ([state, action, p, target] for target, p in outcomes.items())
            elif isinstance(outcomes, list) and all(map(_is_gymnasium_outcome, outcomes)):
                yield from ([state, action, *outcome] for outcome in outcomes)
            else:
                raise _make_structure_error()


def _is_gymnasium_outcome(outcome: Any) -> bool:
    """Return True for (probability, next state, reward, terminated)."""
    return _is_flat(outcome, list) and len(outcome) == 4 and isinstance(outcome[3], bool)


def _is_number(value: Any) -> bool:
    if isinstance(value, str):
        return value[:1].isdigit()
    return isinstance(value, int | float) and not isinstance(value, bool)


def _convert_to_lines(rows: list[list[Any]]) -> list[Line]:
    """Return `rows` as lines. The header is line 0, so that a record has its ordinal."""
    limits.TRANSITIONS.check_count(len(rows) - 1, "The file has {} records")
    lines = (normalize_line(i, [*map(_format_cell, row)]) for i, row in enumerate(rows))
    return list(filter(None, lines))


def _format_cell(value: Any) -> str:
    if isinstance(value, str):
        return value if value.isprintable() else escape_cell(value)
    return "" if value is None else serialize_json(value).decode()
