"""Separates a transition table into its titles, its header and its rows."""

from statistics import median_high

from solver.formats.sheets.cells import Line
from solver.formats.sheets.number_cells import has_row_numbers, parse_cell_value
from solver.formats.sheets.table_questions import confirm_header, get_header_choice
from solver.formats.sheets.vocabulary import Role, get_role, is_total_heading, normalize_heading

MAX_HEADER_SEARCH_LINES = 20


def find_header(lines: list[Line]) -> Line | None:
    """Return the first line that names the most roles (at least two) and has no number."""
    sample = lines[:MAX_HEADER_SEARCH_LINES]
    candidates = [line for line in sample if _is_known_header(line, sample)]
    return max(candidates, key=lambda line: len(get_line_roles(line)), default=None)


def get_heading_roles(header: Line) -> list[Role | None]:
    """Return the role that each heading names, or None if it is unknown."""
    roles = [get_role(cell) for cell in header.cells]
    words = [normalize_heading(cell) for cell in header.cells]
    # After the Spanish or French "de", "a" means "to".
    if "a" in words and "to" not in roles and {"de", "desde", "depuis"} & set(words):
        roles[words.index("a")] = "to"
    return roles


def get_line_roles(line: Line) -> set[Role]:
    return {role for role in get_heading_roles(line) if role and role != "ignore"}


def split_header(lines: list[Line]) -> tuple[Line | None, list[Line]]:
    """Return the header, whether or not its words are known, and the rows below it.

    Raises:
        ChoiceRequiredError: The first line could be a header or a transition.
    """
    choice = get_header_choice()
    header = None if choice == "no" else find_header(lines)
    if not header:
        lines = _skip_titles(lines)
        if not lines or not _is_first_line_header(lines[:MAX_HEADER_SEARCH_LINES], choice):
            return None, lines
        header = lines[0]
    rows = _select_rows_below(header, lines)
    return add_index_heading(header, rows), rows


def add_index_heading(header: Line, rows: list[Line]) -> Line:
    """Insert the blank heading that R and pandas omit above their row numbers."""
    is_short = bool(rows) and all(len(line.cells) == len(header.cells) + 1 for line in rows)
    if is_short and has_row_numbers([line.cells[0] for line in rows]):
        return Line(header.number, ["", *header.cells])
    return header


def _is_known_header(line: Line, sample: list[Line]) -> bool:
    if any(normalize_heading(cell).isdecimal() for cell in line.cells):
        return False
    roles = get_line_roles(line)
    headings = [cell for cell in line.cells if get_role(cell) in roles]
    # "start,end" is a transition if other rows use these names.
    other_cells = {cell for other in sample if other.cells != line.cells for cell in other.cells}
    if len(roles) <= 2 and "from" not in headings and not other_cells.isdisjoint(headings):
        return False
    # A, P, R and S may be state names, so one-letter headings are weaker evidence.
    return roles >= {"from", "to"} or sum(len(heading) > 1 for heading in headings) >= 2


def _is_first_line_header(lines: list[Line], choice: str | None) -> bool:
    first_line, *rows = lines
    if not choice and (not rows or _shares_names(first_line, rows)):
        return False
    cells_above_numbers = [
        first_line.get_cell(index)
        for index, cell in enumerate(rows[0].cells if rows else [])
        if parse_cell_value(cell) is not None
    ]
    if not choice and any(cells_above_numbers):
        return all(parse_cell_value(cell) is None for cell in cells_above_numbers)
    return confirm_header(first_line, "transition")


def _shares_names(line: Line, others: list[Line]) -> bool:
    names = {cell for cell in line.cells if cell and parse_cell_value(cell) is None}
    return any(not names.isdisjoint(other.cells) for other in others)


def _skip_titles(lines: list[Line]) -> list[Line]:
    """Drop leading lines of one cell, or of two cells that share no name with a wider table."""
    sample = lines[:MAX_HEADER_SEARCH_LINES]
    for index, line in enumerate(lines):
        cells = [cell for cell in line.cells if cell]
        rows = sample[index + 1 :]
        is_title = len(cells) == 1 or (
            len(cells) == 2
            and median_high([sum(map(bool, row.cells)) for row in rows] or [0]) > 2
            and parse_cell_value(cells[0]) is None
            and not _shares_names(line, lines[index + 1 :])
        )
        if not is_title:
            return lines[index:]
    return []


def _select_rows_below(header: Line, lines: list[Line]) -> list[Line]:
    """Return the rows below `header`, without repeated headers, comments or a final totals row."""
    rows = [
        line
        for line in lines
        if line.number > header.number
        and line.cells != header.cells
        and not line.cells[0].startswith("# ")
    ]
    words = [cell for line in rows[-1:] for cell in line.cells if parse_cell_value(cell) is None]
    has_total = len(words) > 1 and is_total_heading(words[0]) and not any(words[1:])
    return rows[:-1] if has_total else rows
