"""Parses Excel's .xlsx. Line numbers in messages are the sheet's row numbers."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from zipfile import ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.cell import Cell, MergedCell
from openpyxl.worksheet.worksheet import Worksheet

from solver import limits
from solver.diagnostics import (
    Diagnostic,
    ModelError,
    TooLargeError,
    format_list,
    make_diagnostic,
    quote_text,
)
from solver.formats.choices import (
    ChoiceLog,
    apply_choices,
    get_choice,
    make_question,
    require_choice,
)
from solver.formats.results import ParseResult
from solver.formats.sheets.cells import Line, normalize_line
from solver.formats.sheets.headers import MAX_HEADER_SEARCH_LINES, find_header
from solver.formats.sheets.sheet import parse_sheet
from solver.formats.sheets.vocabulary import get_role

# Blank cells in a sheet's range add nothing to the file size, but are as slow to read as others.
MAX_CELLS_PER_MEGABYTE = 50_000
NO_MODEL_CODES = ("no-rows", "unknown-columns", "unknown-column", "unclear-header")
FORMULA = re.compile(rb"<(\w+:)?f[\s/>]")


class SelectedSheet(NamedTuple):
    """The lines of one sheet, notes on it, and the prefix that names it in error messages."""

    lines: list[Line]
    notes: list[Diagnostic]
    message_prefix: str


def parse_workbook(
    data: bytes, parse_lines: Callable[[list[Line]], ParseResult] = parse_sheet
) -> ParseResult:
    """Parse the sheet that `read_workbook` selects."""
    sheet = read_workbook(data)
    try:
        parse_result = parse_lines(sheet.lines)
    except ModelError as error:
        for problem in error.problems:
            problem["message"] = sheet.message_prefix + problem["message"]
        raise
    return parse_result._replace(notes=[*sheet.notes, *parse_result.notes])


def read_workbook(data: bytes) -> SelectedSheet:
    """Return the sheet that contains a model, or ask which if several do."""
    value_workbook, formula_workbook = _load_workbooks(data)
    sheets = {
        sheet.title: lines
        for sheet in value_workbook.worksheets
        if (lines := _extract_lines(sheet, formula_workbook[sheet.title]))
    }
    if not sheets:
        raise ModelError([make_diagnostic("no-rows", "The workbook is empty.")])
    hidden_titles = {title for title in sheets if value_workbook[title].sheet_state != "visible"}
    title = _select_sheet(sheets, hidden_titles)
    notes = list(_note_converted_cells(formula_workbook[title]))
    if other_titles := [quote_text(other) for other in sheets if other != title]:
        message = f"The sheet {quote_text(title)} was read, and not {format_list(other_titles)}."
        notes.insert(0, make_diagnostic("sheet-left-out", message))
    return SelectedSheet(sheets[title], notes, f"Sheet {quote_text(title)}: " * bool(other_titles))


def _select_sheet(sheets: dict[str, list[Line]], hidden_titles: set[str]) -> str:
    """Return the title of the only visible sheet with model data, or else the user's choice."""
    candidates = [title for title in sheets if title not in hidden_titles]
    if len(candidates) > 1:
        candidates = [title for title in candidates if _has_model_data(sheets[title])]
    if len(candidates) == 1 and not get_choice("sheet", sheets):
        return candidates[0]
    options = {
        title: f"{title}, which is hidden" if title in hidden_titles else title for title in sheets
    }
    message = "Only one sheet of the workbook is read. Which one holds the whole model?"
    return require_choice(make_question("unclear-sheet", message, "sheet", options))


def _has_model_data(lines: list[Line]) -> bool:
    """Return True if `lines` hold a model or part of one, such as rewards or a discount."""
    words = {
        cell for line in lines[:MAX_HEADER_SEARCH_LINES] for cell in line.cells if len(cell) > 1
    }
    if any(get_role(word) in ("reward", "cost", "discount") for word in words) or find_header(
        lines
    ):
        return True
    try:
        # The trial must neither use nor record the user's choices.
        with apply_choices(ChoiceLog({})):
            parse_sheet(lines)
    except TooLargeError:
        raise
    except ModelError as error:
        return error.problems[0]["code"] not in NO_MODEL_CODES
    return True


def _load_workbooks(data: bytes) -> tuple[Workbook, Workbook]:
    """Load the workbook twice: with cached formula results, and with the formulas."""
    file = io.BytesIO(data)
    try:
        size = limits.to_megabytes(sum(part.file_size for part in ZipFile(file).infolist()))
        limits.XLSX_MB.check_count(size, "Save the sheet as CSV: the workbook unpacks to {} MB")
        # openpyxl warns about styles and extensions that it would not preserve on saving.
        with warnings.catch_warnings(action="ignore"):
            formula_workbook = load_workbook(file)
            if not _has_formulas(file):
                return formula_workbook, formula_workbook
            return load_workbook(file, data_only=True), formula_workbook
    except TooLargeError:
        raise
    except Exception:  # noqa: BLE001  A damaged file can raise nearly anything.
        message = "This is not an .xlsx workbook, or it is damaged, or it has a password."
        raise ModelError([make_diagnostic("bad-workbook", message)]) from None


def _has_formulas(file: io.BytesIO) -> bool:
    """Return True if the workbook has a formula. If not, the slow second load is skipped."""
    archive = ZipFile(file)
    return any(FORMULA.search(archive.read(part)) for part in archive.infolist())


def _extract_lines(sheet: Worksheet, formula_sheet: Worksheet) -> list[Line]:
    if sheet.max_row * sheet.max_column > (
        max_cells := MAX_CELLS_PER_MEGABYTE * limits.XLSX_MB.most
    ):
        message = f"The sheet {quote_text(sheet.title)} spans over {max_cells:,} cells. Use CSV."
        raise limits.XLSX_MB.make_error(message)
    rows = [
        [_format_cell(cell, formula_cell) for cell, formula_cell in zip(*pair, strict=True)]
        for pair in zip(sheet.iter_rows(), formula_sheet.iter_rows(), strict=True)
    ]
    # A state name is often merged vertically across its rows.
    for cell_range in sheet.merged_cells.ranges:
        if cell_range.min_col == cell_range.max_col:
            for row in rows[cell_range.min_row : cell_range.max_row]:
                row[cell_range.min_col - 1] = rows[cell_range.min_row - 1][cell_range.min_col - 1]
    return [line for number, row in enumerate(rows, 1) if (line := normalize_line(number, row))]


def _format_cell(cell: Cell | MergedCell, formula_cell: Cell | MergedCell) -> str:
    value = cell.value
    if value is None:
        # A formula whose result is "" has a string type; an unevaluated one has the default, "n".
        return (
            str(formula_cell.value)
            if formula_cell.data_type == "f" and cell.data_type == "n"
            else ""
        )
    if isinstance(value, date):
        return str(value).removesuffix(" 00:00:00")
    if cell.data_type == "n" and "%" in cell.number_format:
        return f"{Decimal(str(value)).scaleb(2):f}%"
    if cell.data_type == "n" and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return " ".join(str(value).splitlines())


def _note_converted_cells(sheet: Worksheet) -> Iterator[Diagnostic]:
    """Yield notes on date and formula cells, which may be converted names such as 1-2 or =1+1."""
    cells = [cell for row in sheet.iter_rows() for cell in row]
    for data_type, message in (
        ("d", "The spreadsheet holds a date in {}. If it was typed as a name, type ' before it."),
        ("f", "The spreadsheet holds a formula in {}, which was read by its saved result."),
    ):
        if coordinates := [cell.coordinate for cell in cells if cell.data_type == data_type]:
            yield make_diagnostic("converted-cells", message.format(format_list(coordinates)))
