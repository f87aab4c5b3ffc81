"""Parses numeric cells, and diagnoses values that a spreadsheet has converted."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from solver.diagnostics import quote_text
from solver.document.literals import find_literal_names, parse_text
from solver.document.numbers import (
    AmbiguousCommaError,
    CommaRole,
    NumberError,
    format_number,
    infer_comma_role,
    read_number,
)
from solver.formats.sheets.escaping import unescape_cell

SUM_TOLERANCE = 0.01
THOUSANDS_OR_DECIMALS = re.compile(r"\D?[1-9]\d{0,2}\.\d{3}")
FORMULA = re.compile(r"=-?[\d.,/%]+")
# A spreadsheet saves a currency cell as it displays it: -$3.00 or -3,00 €.
CURRENCY = re.compile(r"(-?)[$€£¥￥] ?(-?\d[\d., ]*)|(-?\d[\d., ]*?) ?[$€£¥￥元]")
# The accounting format displays -3 as (3), which as an expression is +3.
ACCOUNTING_NEGATIVE = re.compile(r"[$€£¥]? ?\([$€£¥]?(\d[\d.,]*)\)")
DATE = re.compile(
    r"\d{4}-\d\d-\d\d.*|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?[-. ]+[^\W\d]{3}\.?|[^\W\d]{3}-\d\d"
)


@lru_cache(maxsize=4096)
def parse_cell_value(cell: str) -> float | None:
    """Return the number in `cell` as a float, or None if it is not a number."""
    try:
        return float(read_number(_strip_prefix(cell), "decimal").value)
    except NumberError:
        return None


def are_sums_close(total: float, sums: list[float]) -> bool:
    """Return True if there are `sums`, and each equals `total` up to rounding."""
    return bool(sums) and all(abs(value / total - 1) <= SUM_TOLERANCE + 1e-9 for value in sums)


def has_row_numbers(column: list[str]) -> bool:
    """Return True if `column` counts up from 0 or 1."""
    start = parse_cell_value(column[0]) if column else None
    return start in (0, 1) and all(
        parse_cell_value(cell) == number for number, cell in enumerate(column, int(start == 1))
    )


def infer_table_comma_role(cells: Iterable[str]) -> CommaRole:
    """Infer from `cells` whether a comma is a decimal or a thousands separator."""
    return infer_comma_role(
        cell
        for cell in map(_strip_currency, set(cells))
        if not THOUSANDS_OR_DECIMALS.fullmatch(cell)
    )


@lru_cache(maxsize=4096)
def disambiguate_number(cell: str, comma: CommaRole) -> str:
    """Return the number's text, rewritten if it is ambiguous without the table's `comma`."""
    cell = _strip_currency(_strip_prefix(cell))
    if comma != "unknown" and _describe_interpretations(cell, "unknown"):
        return format_number(read_number(cell, comma).value)
    return cell


def append_percent_sign(cell: str) -> str:
    if find_literal_names(cell):
        return f"({cell})/100"
    return f"{cell}%" if cell[-1].isdigit() and not {"/", "／"} & set(cell) else cell


def describe_ambiguity(field: str, cell: str, comma: CommaRole) -> str | None:
    """Return an error message if `cell` has two numeric interpretations, else None."""
    interpretations = _describe_interpretations(_strip_currency(cell), comma)
    if field != "probability" and (match := ACCOUNTING_NEGATIVE.fullmatch(cell)):
        interpretations = f"-{match[1]} or {match[1]}"
    if interpretations:
        return (
            f"has the {field} {quote_text(cell)}, which could mean {interpretations}. "
            "Write one of these."
        )
    return None


def describe_number_error(
    field: str, raw_text: str, *, allow_expression: bool = True
) -> str | None:
    """Return an error message if `raw_text` is not a number or an expression, else None."""
    try:
        read_number(raw_text)
    except NumberError as error:
        if allow_expression and not DATE.fullmatch(raw_text) and raw_text.lower() != "n/a":
            with suppress(NumberError):
                parse_text(raw_text)
                return None
        return (
            f"has the {field} {quote_text(raw_text)}, "
            f"which {_diagnose_conversion(raw_text) or error}."
        )
    return None


def _diagnose_conversion(cell: str) -> str | None:
    if DATE.fullmatch(cell):
        return "is a date. Spreadsheets turn a fraction such as 1/3 into one: type =1/3 there"
    if cell.startswith("="):
        return "is a formula with no saved result. Open the file in a spreadsheet, and save it"
    return "is the error of a spreadsheet's formula" if cell.startswith("#") else None


def _strip_currency(cell: str) -> str:
    return "".join(match.groups("")) if (match := CURRENCY.fullmatch(cell)) else cell


def _strip_prefix(cell: str) -> str:
    """Strip the prefix of '1/3 or =1/3, which both prevent conversion to a date."""
    return cell[1:] if FORMULA.fullmatch(cell) else unescape_cell(cell)


def _describe_interpretations(cell: str, comma: CommaRole) -> str | None:
    """Describe both values of a number such as 1,500, unless `comma` disambiguates it."""
    if comma == "decimal" and THOUSANDS_OR_DECIMALS.fullmatch(cell):
        return f"{cell.replace('.', ',')} or {cell.replace('.', '')}"
    if "," not in cell and "，" not in cell:
        return None
    try:
        read_number(cell, comma)
    except NumberError as error:
        return " or ".join(error.readings) if isinstance(error, AmbiguousCommaError) else None
    return None
