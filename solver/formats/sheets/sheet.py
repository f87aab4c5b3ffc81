"""Parses a sheet of cells as either a transition table or a matrix."""

from collections import Counter
from itertools import chain
from operator import attrgetter

from solver.formats.results import NO_DISCOUNT, ParseResult
from solver.formats.sheets.cells import Line
from solver.formats.sheets.matrix import parse_matrix
from solver.formats.sheets.matrix_search import find_matrix
from solver.formats.sheets.number_cells import parse_cell_value
from solver.formats.sheets.settings import (
    apply_settings,
    choose_omitted_discounts,
    extract_settings,
)
from solver.formats.sheets.table_document import parse_table
from solver.formats.sheets.vocabulary import get_role


def parse_sheet(lines: list[Line]) -> ParseResult:
    """Parse `lines` as a matrix if `find_matrix` locates one, and otherwise as a table."""
    # The number of lines on which each cell text occurs.
    cell_counts = Counter(chain.from_iterable(map(set, map(attrgetter("cells"), lines))))
    lines, settings = extract_settings(lines, cell_counts)
    footer = _find_footer(lines, cell_counts)
    lines = lines[: len(lines) - len(footer)]
    if layout := find_matrix(lines):
        parse_result = parse_matrix(layout)
        used_line_numbers = {line.number for line in [*layout.rows, layout.header] if line}
        omission_notes = [
            line.make_omission_note() for line in lines if line.number not in used_line_numbers
        ]
        parse_result = parse_result._replace(notes=[*omission_notes, *parse_result.notes])
    else:
        parse_result = parse_table(lines)
    parse_result = parse_result._replace(
        notes=[*parse_result.notes, *(line.make_omission_note() for line in footer)]
    )
    if parse_result.document["discount"] == NO_DISCOUNT and all(
        get_role(setting.label) == "objective" for setting in settings
    ):
        settings += choose_omitted_discounts([*lines, *footer], parse_result.notes)
    return apply_settings(parse_result, settings)


def _find_footer(lines: list[Line], cell_counts: Counter[str]) -> list[Line]:
    """Return the trailing single-text lines. A line that names a state is an empty row instead."""
    for count, line in enumerate(reversed(lines[1:])):
        text, *other_cells = filter(None, line.cells)
        if other_cells or parse_cell_value(text) is not None or cell_counts[text] > 1:
            return lines[len(lines) - count :]
    return []
