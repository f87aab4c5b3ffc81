"""Reads a log in CSV or TSV into a `StepTable`. It does little work per row, as logs are long."""

import re
from collections import Counter
from itertools import compress

import numpy as np

from solver import limits
from solver.diagnostics import ModelError
from solver.formats.episodes.table import StepTable, get_heading_role, is_known_header
from solver.formats.episodes.times import is_time
from solver.formats.episodes.tokens import ARROW
from solver.formats.sheets.cells import Line, normalize_line, read_rows, split_cells
from solver.formats.sheets.headers import MAX_HEADER_SEARCH_LINES, add_index_heading
from solver.formats.sheets.number_cells import parse_cell_value
from solver.formats.sheets.settings import parse_assignment
from solver.formats.sheets.table_questions import confirm_header, get_header_choice

SAMPLE_LINE_COUNT = 200
SAMPLE_LENGTH = 200_000
# Unbalanced brackets, labels, list markers and inner separators show that a line is not CSV.
PRINTED_CELL = re.compile(
    rf"^[(\[{{⟨<$][^)\]}}⟩>]*$|^[^(\[{{]*[)\]}}⟩]\W*$|\w ?=|^\d+[.):] |^\w+ \d+: |\S  +\S|\\\w"
    rf"|^[^(\[]*(?:[^\W\d],|,\s*[^\W\d ]{{1,2}}\b)|;|{ARROW.pattern}"
)
NUMBERED_NAME = re.compile(r"([^\W\d]{3,}) \d+")
SEPARATOR = re.compile(rf"[\t,;|()\[\]，、]|{ARROW.pattern}")


def get_sample_text(text: str, line_count: int = SAMPLE_LINE_COUNT) -> str:
    """Return the first whole lines of `text`, or the start of its only line."""
    lines = text[:SAMPLE_LENGTH].splitlines()
    is_truncated = len(text) > SAMPLE_LENGTH and len(lines) > 1
    return "\n".join(lines[: min(line_count, len(lines) - is_truncated)])


def read_delimited_table(text: str) -> StepTable | None:
    """Return the table in `text`, or None if its lines are not rows of plain cells.

    Raises:
        ModelError: A row is too wide, or the first line could be a header or a step.
    """
    sample_text = get_sample_text(text)
    is_single_column = _is_single_column(sample_text)
    separator = "\t" if is_single_column else None
    lines = [line for line in split_cells(sample_text, separator) if not _is_comment(line)]
    header = next(filter(_is_plain_header, lines[:MAX_HEADER_SEARCH_LINES]), None)
    if get_header_choice() == "no":
        header = None
    rows = [line for line in lines if line.number > (header.number if header else 0)]
    if not header:
        rows = _skip_titles(rows)
        if not _is_regular(rows, is_single_column):
            return None
        if _is_first_line_header(rows):
            header, *rows = rows
    if not rows:
        return None
    headings = add_index_heading(header, rows).cells if header else []
    width = len(headings or rows[0].cells)
    table = _read_columns(read_rows(text, separator), rows[0].number, width, headings)
    table.omitted_lines[:0] = [
        line
        for line in split_cells(get_sample_text(text, rows[0].number - 1), "\t")
        if line.number < (header or rows[0]).number
    ]
    # The headings of a matrix recur as the names of its rows.
    is_wide = _is_wide_header(headings) and not set(headings[1:]) <= set(table.columns[0])
    return _convert_wide_log(table) if is_wide else table


def _is_wide_header(cells: list[str]) -> bool:
    """Return True for an id followed by a column for each time, as in "id, week 1, week 2"."""
    if len(cells) < 3 or get_heading_role(cells[0]) != "episode":
        return False
    return all(map(is_time, cells[1:]))


def _convert_wide_log(table: StepTable) -> StepTable:
    """Return a row of (id, time, state) for each cell of `table`, which has a row for each id."""
    ids, *state_columns = table.columns
    times = table.header[1:]
    return StepTable(
        [
            [id_ for id_ in ids for _ in times],
            times * len(ids),
            [state for row in zip(*state_columns, strict=True) for state in row],
        ],
        np.repeat(table.line_numbers, len(times)).tolist(),
        [0] * (len(ids) * len(times)),
        ["id", "time", "state"],
        omitted_lines=table.omitted_lines,
    )


def _is_comment(line: Line) -> bool:
    return line.cells[0].startswith("# ")


def _is_plain_header(line: Line) -> bool:
    if line.cells[0].startswith(tuple("([{⟨<$")):
        return False
    return is_known_header(line.cells) or _is_wide_header(line.cells)


def _is_single_column(text: str) -> bool:
    """Return True if each line is one name, which may contain spaces: "very good", "Class 2"."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    lines = [line for line in lines if not parse_assignment(line)]
    if len(lines) < 2 or any(map(SEPARATOR.search, lines)):
        return False
    spaced_names = {line for line in lines[1:] if " " in line}
    numbered_names = [match for match in map(NUMBERED_NAME.fullmatch, spaced_names) if match]
    if len(numbered_names) == len(spaced_names):
        return len({match[1] for match in numbered_names}) <= 1
    return (
        any(" " not in line for line in lines[1:])
        and len(set(lines)) < len(lines)
        and all(re.fullmatch(r"[^\W\d]{2,}(?: [^\W\d]{2,}){1,2}", name) for name in spaced_names)
    )


def _skip_titles(lines: list[Line]) -> list[Line]:
    """Drop the leading lines that state a setting, or are one cell above a wider table."""
    widths = Counter(len(line.cells) for line in lines)
    for index, line in enumerate(lines):
        is_title = sum(map(bool, line.cells)) == 1 and widths.most_common(1)[0][0] > 1
        if not (is_title or parse_assignment(" ".join(line.cells))):
            return lines[index:]
    return []


def _is_regular(rows: list[Line], is_single_column: bool) -> bool:
    """Return True if `rows` have plain cells and one width, apart from a header and a footer."""
    if len(rows) < 2 or any(PRINTED_CELL.search(cell) for row in rows[1:] for cell in row.cells):
        return False
    width = len(rows[0].cells)
    if _has_heading_above_numbers(rows):
        return width > 1 or is_single_column
    return (width > 1 or is_single_column) and all(len(row.cells) == width for row in rows)


def _has_heading_above_numbers(rows: list[Line]) -> bool:
    first_line, *other_rows = rows
    other_cells = {cell for row in other_rows for cell in row.cells if cell}
    return (
        not any(map(is_time, first_line.cells))
        and other_cells.isdisjoint(first_line.cells)
        and any(
            heading and 2 * sum(is_time(row.get_cell(i)) for row in other_rows) > len(other_rows)
            for i, heading in enumerate(first_line.cells)
        )
    )


def _is_first_line_header(rows: list[Line]) -> bool:
    first_line, *other_rows = rows
    if choice := get_header_choice():
        return choice == "yes"
    if _has_heading_above_numbers(rows):
        return True
    other_cells = {cell for row in other_rows for cell in row.cells}
    if any(cell in other_cells or parse_cell_value(cell) is not None for cell in first_line.cells):
        return False
    if any(map(is_time, first_line.cells)):
        return False
    if any(get_heading_role(cell) and len(cell) > 1 for cell in set(first_line.cells) - {"start"}):
        return True
    if all(re.fullmatch(r"\w?\d*", cell) for cell in first_line.cells):
        return False
    return confirm_header(first_line, "step")


def _read_columns(
    all_rows: list[list[str]], first_line_number: int, width: int, header: list[str]
) -> StepTable:
    rows, omitted_lines = all_rows[first_line_number - 1 :], []
    limits.MATRIX_ENTRIES.check_count(len(rows) * width, "The table has {} cells")
    is_blank = ~np.fromiter(map(any, rows), bool, len(rows))
    is_included = ~is_blank
    is_irregular = np.fromiter(map(len, rows), int, len(rows)) != width
    is_irregular |= np.fromiter(map(header.__eq__, rows), bool, len(rows))
    last_index = int(np.flatnonzero(is_included)[-1])
    is_irregular[last_index] = True
    for index in np.flatnonzero(is_irregular & is_included).tolist():
        line = normalize_line(first_line_number + index, rows[index])
        if not line or line.cells == header:
            is_included[index], is_blank[index] = False, bool(line)
        elif _is_comment(line) or (index == last_index and _is_footer(line, width)):
            is_included[index] = False
            omitted_lines.append(line)
        elif len(line.cells) > width:
            message = f"has {len(line.cells)} cells, and the table has {width} columns."
            raise ModelError([line.make_diagnostic("bad-row", message)])
        else:
            rows[index] = [line.get_cell(column) for column in range(width)]
    rows = list(compress(rows, is_included.tolist()))
    return StepTable(
        [[row[column] for row in rows] for column in range(width)],
        (np.flatnonzero(is_included) + first_line_number).tolist(),
        np.cumsum(is_blank)[is_included].tolist(),
        header,
        omitted_lines=omitted_lines,
    )


def _is_footer(line: Line, width: int) -> bool:
    text = " ".join(line.cells)
    return bool(parse_assignment(text)) or (width > 1 == len(line.cells) and text.count(" ") > 1)
