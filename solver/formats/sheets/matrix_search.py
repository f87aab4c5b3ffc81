"""Locates a transition matrix in lines of cells: its names, entries and rewards."""

from collections.abc import Iterator

from solver.diagnostics import ModelError, quote_text
from solver.formats.choices import make_question, require_choice
from solver.formats.sheets.cells import Line
from solver.formats.sheets.headers import (
    MAX_HEADER_SEARCH_LINES,
    add_index_heading,
    find_header,
    get_line_roles,
)
from solver.formats.sheets.matrix_labels import (
    is_transposed_corner,
    match_headings,
    strip_directions,
)
from solver.formats.sheets.matrix_layout import MatrixLayout
from solver.formats.sheets.number_cells import are_sums_close, has_row_numbers, parse_cell_value
from solver.formats.sheets.vocabulary import get_role, is_total_heading

# A matrix may have rows without a column, but not this many for each heading.
MAX_ROW_NAMES_PER_HEADING = 10


def find_matrix(lines: list[Line]) -> MatrixLayout | None:
    """Return the layout of the matrix in `lines`, or None if they resemble a transition table.

    Raises:
        ChoiceRequiredError: The labels or the entries have several readings.
        ModelError: The lines resemble a matrix that is not square.
    """
    lines = _remove_margin(_remove_side_caption(lines))
    header = find_header(lines)
    table_header = header if header and get_line_roles(header) >= {"from", "to"} else None
    starts = _find_start_candidates(lines, table_header)
    for start in starts:
        if layout := _match_labels(lines[start], lines[start + 1 :]):
            return layout
    if table_header:
        return None
    for start in starts:
        if layout := _match_entries(lines[start:], lines[start - 1] if start else None):
            return layout
    if not starts:
        return None
    _reject_non_square(lines[starts[-1] :])
    return _match_counts(lines, starts[-1])


def _remove_margin(lines: list[Line]) -> list[Line]:
    margin = min((_count_leading_blanks(line) for line in lines if len(line.cells) > 1), default=0)
    if not margin:
        return lines
    return [
        Line(line.number, line.cells[min(margin, _count_leading_blanks(line)) :]) for line in lines
    ]


def _match_labels(header: Line, rows: list[Line]) -> MatrixLayout | None:
    """Match a matrix with column names, and with row names, row numbers or both."""
    long_headings = Line(header.number, [cell for cell in header.cells if len(cell) > 1])
    if not rows or get_line_roles(long_headings) >= {"from", "to", "probability"}:
        return None
    if (
        len(rows[0].cells) == 1
        and get_role(rows[0].cells[0]) == "from"
        and rows[0].cells[0] not in header.cells
    ):
        rows = rows[1:]  # pandas prints the name of the index on a line of its own.
    numbered_layout = None
    if block := _remove_row_numbers(header, rows):
        is_name_column = get_role(block[0].cells[0]) in (None, "from", "ignore")
        if is_name_column and (layout := _match_row_and_column_names(block[0], block[1:], 0)):
            return layout
        numbered_layout = _match_column_names(block[0], block[1:])
    last_column = max(len(line.cells) for line in [header, *rows]) - 1
    layout = _match_row_and_column_names(header, rows, 0) or _match_row_and_column_names(
        header, rows, last_column
    )
    if not numbered_layout or not _has_numeric_entries(numbered_layout):
        return layout
    if not layout or len(layout.entry_columns) == len(rows):
        return layout or numbered_layout
    message = "The numbers in the first column only partly match the headings. What are they?"
    options = {"numbers": "Row numbers: the rows follow the headings", "names": "Names of states"}
    choice = require_choice(make_question("unclear-rows", message, "first-column", options))
    return layout if choice == "names" else numbered_layout


def _remove_row_numbers(header: Line, rows: list[Line]) -> list[Line] | None:
    """Return the header and rows without a first column of row numbers, if they have one."""
    corner, *headings = add_index_heading(header, rows).cells
    is_index = corner in ("", "#", "X", "...1") or get_role(corner) == "ignore"
    if not (headings and is_index and has_row_numbers([line.cells[0] for line in rows])):
        return None
    return [Line(header.number, headings), *(Line(line.number, line.cells[1:]) for line in rows)]


def _match_entries(block: list[Line], preceding_line: Line | None) -> MatrixLayout | None:
    """Match a matrix whose row and column names do not correspond, by the sums of its entries."""
    candidates = [
        _match_column_names(block[0], block[1:]),
        *_iter_headerless_layouts(block, preceding_line.cells if preceding_line else []),
    ]
    layouts = [layout for layout in candidates if layout and _has_numeric_entries(layout)]
    best_layout = max(layouts, key=_compute_valid_sum_ratio, default=None)
    if not best_layout or not (
        2 * _compute_valid_sum_ratio(best_layout) > 1 or _has_leading_fractions(best_layout)
    ):
        return None
    return _attach_header(best_layout, preceding_line) if preceding_line else best_layout


def _attach_header(layout: MatrixLayout, line: Line) -> MatrixLayout:
    """Ask about `line` if it is above named rows and could be a header that names none of them."""
    state_count, width = len(layout.rows), max(len(row.cells) for row in layout.rows)
    is_aligned = len(line.cells) in (width - 1, width) and _has_uniform_names(
        line.cells[1 - width :]
    )
    if layout.header or layout.name_column is None or state_count < 2 or not is_aligned:
        return layout
    cells = ["", *line.cells[1 - width :]]
    message = (
        f"The headings on line {line.number}, {quote_text(', '.join(cells[1:]))}, do not match the "
        "names of the rows."
    )
    options = {
        "rows": "The columns are the same states, in the order of the rows",
        "states": "They name other states",
    }
    if require_choice(make_question("unmatched-headings", message, "headings", options)) == "rows":
        cells[1 : state_count + 1] = [row.cells[0] for row in layout.rows]
    extra_columns = range(state_count + 1, width)
    return layout._replace(
        header=Line(line.number, cells), reward_column=None, extra_columns=extra_columns
    )


def _match_counts(lines: list[Line], start: int) -> MatrixLayout | None:
    """Match a square block of whole numbers, which may also be a table with numbered states."""
    for index in range(max(start - 1, 0), start + 1):
        layout = _match_column_names(lines[index], lines[index + 1 :])
        if layout and _has_numeric_entries(layout) and index < start:
            return layout
    rows = lines[start:]
    for layout in _iter_headerless_layouts(rows, []):
        cells = (line.get_cell(index) for line in rows for index in layout.entry_columns)
        if layout.reward_column is None and len(rows) > 1 and all(map(str.isdecimal, cells)):
            message = (
                "These whole numbers could be a matrix of counts, or a row for each transition."
            )
            options = {"matrix": "A matrix", "table": "A row for each transition"}
            is_matrix = layout.name_column is not None or len(rows) not in range(3, 6)
            if (
                is_matrix
                or require_choice(make_question("unclear-layout", message, "layout", options))
                == "matrix"
            ):
                return _attach_header(layout, lines[start - 1]) if start else layout
    return None


def _find_start_candidates(lines: list[Line], table_header: Line | None) -> range:
    """Return the indices at which the matrix may start. Titles can be skipped, numbers cannot."""
    for start, line in enumerate(lines[:MAX_HEADER_SEARCH_LINES]):
        if (
            line is table_header
            or sum(parse_cell_value(cell) is not None for cell in line.cells) > 1
        ):
            return range(start + 1)
    return range(min(len(lines), MAX_HEADER_SEARCH_LINES))


def _remove_side_caption(lines: list[Line]) -> list[Line]:
    """Blank a “From” caption that has its own column next to the row names."""
    first_cells = {line.get_cell(0) for line in lines if len(line.cells) > 1}
    if (
        len(first_cells) != 2
        or "" not in first_cells
        or get_role(max(first_cells).partition(" ")[0]) != "from"
    ):
        return lines
    return [
        Line(line.number, ["", *line.cells[1:]]) if len(line.cells) > 1 else line for line in lines
    ]


def _count_leading_blanks(line: Line) -> int:
    return 0 if line.cells[0] else line.cells.index(next(filter(None, line.cells)))


def _match_row_and_column_names(header: Line, rows: list[Line], column: int) -> MatrixLayout | None:
    """Match a layout in which most row names in `column` also occur in `header`."""
    if column and get_role(header.get_cell(column)) not in (None, "from"):
        return None
    names = [line.get_cell(column) for line in rows]
    if not rows or len(set(names)) > MAX_ROW_NAMES_PER_HEADING * len(header.cells):
        return None
    headings, names, is_transposed = strip_directions(header.cells, names)
    width = max(len(line.cells) for line in rows)
    if not column and width == len(headings) + 1 and headings[0] in match_headings(headings, names):
        headings = ["", *headings]  # R and pandas omit the corner cell.
    corner = headings[column] if column < len(headings) else ""
    if parse_cell_value(corner) is not None:
        return None
    indices = [index for index, cell in enumerate(headings) if cell and index != column]
    if is_total_heading(names[-1]) and len(rows) > 1:
        rows, names = rows[:-1], names[:-1]
    matches = match_headings((headings[index] for index in indices), names)
    entries = [index for index in indices if headings[index] in matches]
    extra_columns = [index for index in indices if headings[index] not in matches]
    extra_roles = [get_role(headings[index]) for index in extra_columns]
    state_count, row_name_count = len(entries) + extra_roles.count(None), len(set(names))
    if not entries or 2 * len(entries) < min(row_name_count, state_count):
        return None
    has_repeated_rows = len(rows) > 2 * row_name_count and "action" not in extra_roles
    if has_repeated_rows or set(extra_roles) >= {"to", "probability"}:
        return None
    layout = MatrixLayout(
        [
            Line(line.number, [*line.cells[:column], name, *line.cells[column + 1 :]])
            if name
            else line
            for line, name in zip(rows, names, strict=True)
        ],
        entries,
        Line(header.number, [matches.get(cell, cell) for cell in headings]),
        column,
        extra_columns=extra_columns,
        is_transposed=is_transposed or is_transposed_corner(corner),
    )
    return layout if _has_numeric_entries(layout) else None


def _match_column_names(header: Line, rows: list[Line]) -> MatrixLayout | None:
    """Match a header above unnamed rows. Columns beyond the square hold rewards or the like."""
    # NumPy's savetxt writes the header as a comment.
    cells = [header.cells[0].removeprefix("# "), *header.cells[1:]]
    extra_columns = [
        index
        for index, cell in enumerate(cells)
        if get_role(cell) in ("reward", "cost", "state reward") or is_total_heading(cell)
    ][len(rows) - len(cells) :] * (len(cells) > len(rows))
    if (
        not extra_columns
        and len(cells) == len(rows) + 1
        and any(parse_cell_value(line.get_cell(len(rows))) for line in rows)
    ):
        extra_columns = [len(rows)] * (parse_cell_value(cells[-1]) is None)
    entries = [index for index in range(len(cells)) if index not in extra_columns]
    if len(entries) != len(rows) or len(set(cells)) < len(cells):
        return None
    if not _has_uniform_names([cells[index] for index in entries]):
        return None
    return MatrixLayout(rows, entries, Line(header.number, cells), extra_columns=extra_columns)


def _has_uniform_names(cells: list[str]) -> bool:
    """Return True if `cells` could be state names, unlike a title such as "Weather, 2024"."""
    values = [parse_cell_value(cell) for cell in cells]
    is_title = len(values) == 2 and values[0] is None and values[1] is not None
    return all(cells) and not is_title and all((value or 0.0).is_integer() for value in values)


def _iter_headerless_layouts(
    rows: list[Line], preceding_cells: list[str]
) -> Iterator[MatrixLayout]:
    row_count, width = len(rows), max(len(line.cells) for line in rows)
    if not row_count <= width <= row_count + 2 or all(
        parse_cell_value(cell) is None for cell in rows[0].cells
    ):
        return
    first_cells = [line.get_cell(0) for line in rows]
    has_text_names = all(cell and parse_cell_value(cell) is None for cell in first_cells)
    for offset in [1] if has_text_names else range(1 + has_row_numbers(first_cells)):
        end = offset + row_count
        # Below a line of `width` names, an extra column means a missing row, not rewards.
        has_rewards = width == end + 1 and (offset or len(preceding_cells) != width)
        if width == end or (has_rewards and row_count > 1):
            names, rewards = 0 if offset else None, end if width > end else None
            yield MatrixLayout(
                rows, list(range(offset, end)), name_column=names, reward_column=rewards
            )


def _has_numeric_entries(layout: MatrixLayout) -> bool:
    """Return False if an entry column has only words, as in a transition table."""
    columns = ([line.get_cell(index) for line in layout.rows] for index in layout.entry_columns)
    return not any(
        all(parse_cell_value(cell) is None and any(map(str.isalpha, cell)) for cell in column)
        for column in columns
    )


def _compute_valid_sum_ratio(layout: MatrixLayout) -> float:
    rows = layout.parse_entries()
    if (
        layout.reward_column is not None
        and not layout.header
        and 2 * sum(map(any, rows)) <= len(rows)
    ):
        return 0
    row_sums = [sum(row) for row in rows if any(row)]
    column_sums = [sum(column) for column in zip(*rows, strict=True) if any(column)]
    if any(are_sums_close(total, column_sums) for total in (1, 100)):
        return 1
    valid_count = max(
        sum(are_sums_close(total, [value]) for value in row_sums) for total in (1, 100)
    )
    return valid_count / max(1, len(row_sums))


def _has_leading_fractions(layout: MatrixLayout) -> bool:
    """Return True if column 0 or 1 has a non-integer, where a transition table has names."""
    cells = (
        line.get_cell(index) for line in layout.rows for index in layout.entry_columns if index < 2
    )
    return any(not (parse_cell_value(cell) or 0.0).is_integer() for cell in cells)


def _reject_non_square(rows: list[Line]) -> None:
    widest_line = max(rows, key=lambda line: len(line.cells))
    if _has_leading_fractions(MatrixLayout(rows, [0, 1])) and len(widest_line.cells) > 1:
        message = (
            f"has {len(widest_line.cells)} cells, but the rows from line {rows[0].number} on "
            f"number {len(rows)}. Each state needs a row and a column, under the same name if "
            "they have names. One more column may hold rewards."
        )
        raise ModelError([widest_line.make_diagnostic("not-square", message)])
