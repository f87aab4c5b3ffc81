"""Reads recorded episodes from text in any notation, or from a file."""

import csv
import io
import re
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

from solver.diagnostics import Diagnostic, ModelError, format_list, make_diagnostic, quote_text
from solver.document.validation import parse_json, serialize_json, validate_document
from solver.episodes.record import Episodes
from solver.formats.choices import ChoiceLog, apply_choices
from solver.formats.decoding import ZIP_MAGIC_NUMBER
from solver.formats.episodes.blocks import find_headings
from solver.formats.episodes.delimited import get_sample_text, read_delimited_table
from solver.formats.episodes.printed import read_printed_table
from solver.formats.episodes.roles import assign_roles, find_layouts
from solver.formats.episodes.steps import build_episodes
from solver.formats.episodes.table import ROLE_LABELS, Role, StepTable
from solver.formats.episodes.times import is_date
from solver.formats.sheets.cells import Line
from solver.formats.sheets.number_cells import parse_cell_value
from solver.formats.sheets.settings import Setting, parse_assignment
from solver.formats.sheets.text_parser import decode_sheet_text
from solver.formats.source import read_source
from solver.model.garbage_collection import pause_garbage_collection
from solver.type_errors import report_type_errors

DOCUMENT_START = re.compile(r'\s*\{(?=.*"format"\s*:\s*"mdp")', re.DOTALL)
JSON_RECORDS_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')


class Recording(NamedTuple):
    """Episodes, and the discount or objective that their text states."""

    episodes: Episodes
    settings: list[Setting]


@report_type_errors
def load_episodes(
    path: str | PathLike[str], *, choices: Mapping[str, str] | None = None
) -> Episodes:
    """Load recorded episodes from a file, in any notation of docs/formats.md.

    An empty reward is 0, and a step whose reward is marked as missing, such as "NA", is an error.
    A row without a state splits its episode. A sequence that ends with a reward leads to a terminal
    state, and one that ends with "…" is truncated.

    Args:
        path: Text, CSV, TSV, xlsx or JSON, with rows of (state, action, next state, reward),
            sequences, or a log of (id, time, state); or a document that has episodes, or its link.
        choices: The reading to use where the file has several, such as `{"column:3": "reward"}`.
            The error for an ambiguous file gives the key and its possible values.

    Returns:
        The episodes. Their `notes` list what was assumed or omitted.

    Raises:
        ModelError: The file cannot be parsed, needs a choice, or exceeds a limit.
        OSError: The file cannot be read.
    """
    with apply_choices(ChoiceLog(choices or {})):
        return read_recording(read_file_text(read_source(path).data)).episodes


def read_file_text(data: bytes) -> str:
    """Return the text of a file, or the cells of a workbook as text."""
    if not data.startswith(ZIP_MAGIC_NUMBER):
        return decode_sheet_text(data)
    from solver.formats.sheets.workbook import read_workbook

    return join_lines(read_workbook(data).lines)


@pause_garbage_collection()
def read_recording(text: str) -> Recording:
    """Read `text` as episodes, or raise a ModelError that names a line or asks a question."""
    if DOCUMENT_START.match(text):
        return Recording(Episodes.from_document(validate_document(parse_json(text))), [])
    table = read_step_table(text)
    roles = assign_roles(table)
    episodes = build_episodes(table, roles)
    settings = [
        Setting(line, *assignment, [])
        for line in table.omitted_lines
        if (assignment := parse_assignment(" ".join(line.cells)))
    ]
    setting_lines = [setting.line for setting in settings]
    notes = [
        *(line.make_omission_note() for line in table.omitted_lines if line not in setting_lines),
        *_describe_roles(table, roles),
        *episodes.notes,
    ]
    return Recording(replace(episodes, notes=notes), settings)


def read_step_table(text: str) -> StepTable:
    """Split `text` into a table, as delimited rows if that explains it, or else as printed text."""
    if JSON_RECORDS_START.match(text):
        text = _convert_records_to_csv(text)
    if has_episode_headings(text):
        return read_printed_table(text)
    table = read_delimited_table(text)
    if table and (table.header or _has_date_column(table)):
        return table
    if table and find_layouts(table) and not _could_be_sequences(table):
        return table
    return read_printed_table(text)


def has_episode_headings(text: str) -> bool:
    return any(map(find_headings, get_sample_text(text).splitlines()))


def join_lines(lines: list[Line]) -> str:
    """Return a sheet's `lines` as tab-separated text, with the same line numbers."""
    texts = [""] * lines[-1].number
    for number, cells in lines:
        texts[number - 1] = "\t".join(cells)
    return "\n".join(texts)


def _has_date_column(table: StepTable) -> bool:
    """Return True if a column has only dates with a year, which are not states of a sequence."""
    return any(
        all(re.search(r"\d{4}", cell) and is_date(cell) for cell in column)
        for column in table.get_sample()
    )


def _could_be_sequences(table: StepTable) -> bool:
    """Return True if the first row is like "A, 0, B, 1", which may be states and rewards."""
    is_number = [parse_cell_value(column[0].strip()) is not None for column in table.columns]
    return is_number == [False, True, False, True]


def _convert_records_to_csv(text: str) -> str:
    """Convert a JSON list of objects, JSON Lines, or an object of columns."""
    lines = [line for line in text.splitlines() if line.strip()]
    is_json_lines = len(lines) > 1 and lines[0].rstrip().endswith("}") and lines[0][0] == "{"
    data: Any = parse_json(f"[{','.join(lines)}]" if is_json_lines else text)
    columns = list(data.values()) if isinstance(data, dict) else []
    if columns and all(isinstance(c, list) and len(c) == len(columns[0]) for c in columns):
        data = [dict(zip(data, row, strict=True)) for row in zip(*columns, strict=True)]
    if not isinstance(data, list) or not all(isinstance(record, dict) for record in data):
        message = "This JSON is not a list of steps, such as {“state”: “A”, “next state”: “B”}."
        raise ModelError([make_diagnostic("foreign-json", message)])
    output = io.StringIO()
    writer = csv.DictWriter(output, list(dict.fromkeys(key for record in data for key in record)))
    writer.writeheader()
    writer.writerows({key: _format_value(value) for key, value in row.items()} for row in data)
    return output.getvalue()


def _format_value(value: object) -> object:
    return serialize_json(value).decode() if isinstance(value, list | dict) else value


def _describe_roles(table: StepTable, roles: tuple[Role, ...]) -> list[Diagnostic]:
    if table.header:
        return [
            make_diagnostic("column-left-out", f"The column {quote_text(heading)} was left out.")
            for heading, role in zip(table.header, roles, strict=True)
            if heading and role == "ignore"
        ]
    labels = [ROLE_LABELS[role].lower() for role in roles if role not in ("ignore", "truncated")]
    message = (
        f"Each step was read as {format_list(labels)}."
        if labels[1:]
        else "The text was read as a sequence of states."
    )
    return [make_diagnostic("columns-inferred", message)]
