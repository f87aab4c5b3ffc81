"""Extracts the discount and the objective from cells above, below or beside a table."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from solver.diagnostics import Diagnostic, ModelError, quote_text
from solver.document.numbers import format_number, read_number
from solver.formats.choices import make_question, require_choice
from solver.formats.results import ParseResult
from solver.formats.sheets.cells import Line, normalize_line
from solver.formats.sheets.headers import MAX_HEADER_SEARCH_LINES, find_header, get_line_roles
from solver.formats.sheets.number_cells import parse_cell_value
from solver.formats.sheets.vocabulary import DISCOUNT_RATE_HEADING, get_role, normalize_heading

Key = Literal["discount", "objective"]
NOTE_CODES = {"discount": "discount-found", "objective": "objective-found"}
CONFLICT_CODES = {"discount": "two-discounts", "objective": "two-objectives"}

# A label and its value within one text, as in "Robot (γ = 0.95)".
ASSIGNMENT = re.compile(r"([^:=]{1,80})[:=][ ,]*(\d*[.,/]?\d+ ?%?|m(?:in|ax)\w*)", re.IGNORECASE)
LABEL_AND_NUMBER = re.compile(r"(\D{1,40})[ ,](\d*[.,/]?\d+ ?%?)")
OBJECTIVE = re.compile(r"(min|max)(imi[sz]\w+|imum)?", re.IGNORECASE)
MAX_LABEL_WORDS = 3
MAX_SETTING_CELLS = 4


class Setting(NamedTuple):
    """A value on `line`, and the (line number, column) of the cells that state it."""

    line: Line
    label: str
    value: str
    positions: list[tuple[int, int]]


def extract_settings(
    lines: list[Line], cell_counts: Counter[str]
) -> tuple[list[Line], list[Setting]]:
    """Return `lines` without the cells that state settings, and those settings.

    `cell_counts` has the number of lines on which each text occurs. A label occurs on only one,
    unlike a state named gamma.
    """
    header = find_header(lines)
    if header and not get_line_roles(header) & {"from", "to"}:
        header = None  # The headings of a matrix.
    labels = {cell for cell, count in cell_counts.items() if count == 1 and _mentions_setting(cell)}
    settings = [
        setting
        for index, line in enumerate(lines)
        if not labels.isdisjoint(line.cells)
        for setting in _iter_line_settings(lines, index, labels, header)
    ]
    positions = {position for setting in settings for position in setting.positions}
    line_numbers = {number for number, _ in positions}
    remaining_lines = (
        normalize_line(
            line.number,
            [cell * ((line.number, i) not in positions) for i, cell in enumerate(line.cells)],
        )
        if line.number in line_numbers
        else line
        for line in lines
    )
    return list(filter(None, remaining_lines)), settings


def apply_settings(parse_result: ParseResult, settings: list[Setting]) -> ParseResult:
    """Write `settings` into the document, or raise ModelError if two of them disagree."""
    first_values: dict[Key, tuple[Line, str]] = {}
    notes = []
    for setting in settings:
        key: Key = "objective" if get_role(setting.label) == "objective" else "discount"
        value = setting.value[:3].lower() if key == "objective" else _resolve_discount(setting)
        first_line, first_value = first_values.setdefault(key, (setting.line, value))
        if value != first_value:
            message = f"gives the {key} {value}, and line {first_line.number} gives {first_value}."
            raise ModelError([setting.line.make_diagnostic(CONFLICT_CODES[key], message)])
        if key == "discount":
            parse_result.document["discount"] = value
        else:
            parse_result.document["objective"] = "min" if value == "min" else "max"
        notes.append(setting.line.make_diagnostic(NOTE_CODES[key], f"gives the {key}, {value}."))
    return parse_result._replace(notes=[*notes, *parse_result.notes])


def choose_omitted_discounts(lines: list[Line], notes: Sequence[Diagnostic]) -> list[Setting]:
    """Ask about each number in (0, 1) that `notes` say was omitted, if a label precedes it."""
    settings = []
    for line in [*lines[:MAX_HEADER_SEARCH_LINES], *lines[MAX_HEADER_SEARCH_LINES:][-1:]]:
        label, value = _split_last_pair(line)
        if (
            any(map(str.isalpha, label))
            and 0 < (parse_cell_value(value) or 0) < 1
            and (
                line.make_omission_note() in notes or line.make_omitted_column_note(value) in notes
            )
        ):
            message = (
                f"Line {line.number} gives {quote_text(label)} as {value}. Is it the discount?"
            )
            options = {"discount": f"γ = {value}", "ignore": "Ignore"}
            question = make_question("unknown-setting", message, f"setting:{label}", options)
            if require_choice(question) == "discount":
                settings.append(Setting(line, "discount", value, []))
    return settings


def _split_last_pair(line: Line) -> tuple[str, str]:
    """Return the last two cells of `line`, or the two sides of an assignment in its last cell."""
    cell = line.cells[-1]
    if assignment := ASSIGNMENT.search(cell) or LABEL_AND_NUMBER.fullmatch(cell):
        return assignment[1].strip(), assignment[2]
    labels = [cell for cell in line.cells[:-1] if cell not in ("", "=", ":")]
    return labels[-1] if labels else "", cell


def _resolve_discount(setting: Setting) -> str:
    """Return γ. A "discount rate" is γ in reinforcement learning, but interest in finance."""
    rate = parse_cell_value(setting.value)
    if get_role(setting.label) == "discount" or rate is None or not 0 <= rate < 0.5:
        return setting.value
    factor = format_number(1 / (1 + read_number(rate).value))
    message = (
        f"Line {setting.line.number} gives the {quote_text(setting.label)} {setting.value}, "
        "which could be an interest rate r, with γ = 1/(1 + r), or γ itself."
    )
    options = {"interest": f"γ = {factor}", "factor": f"γ = {setting.value}"}
    choice = require_choice(make_question("discount-rate", message, "rate", options))
    return factor if choice == "interest" else setting.value


def _mentions_setting(cell: str) -> bool:
    # Most cells are numbers or numbered names, which the first test rejects quickly.
    if cell[-1:].isdigit() and not any(separator in cell for separator in " =:：＝"):
        return False
    return bool(_find_label(cell) or parse_assignment(cell))


def _find_label(text: str) -> str | None:
    """Return the last words of `text`, if they name a setting."""
    words = text.split()[-MAX_LABEL_WORDS:]
    for label in (text, *(" ".join(words[start:]) for start in range(len(words)))):
        is_rate = DISCOUNT_RATE_HEADING.fullmatch(normalize_heading(label))
        if is_rate or get_role(label) in ("discount", "objective"):
            return label.strip()
    return None


def parse_assignment(text: str) -> tuple[str, str] | None:
    text = unicodedata.normalize("NFKC", text)
    for match in (*ASSIGNMENT.finditer(text), LABEL_AND_NUMBER.fullmatch(text)):
        label = match and (_find_label(match[1]) or _find_label(re.split(r"[(,;]", match[1])[-1]))
        if match and label and _is_value(label, match[2]):
            return label, match[2]
    return None


def _is_value(label: str, cell: str) -> bool:
    if get_role(label) == "objective":
        return bool(OBJECTIVE.fullmatch(cell))
    return parse_cell_value(cell) is not None


def _iter_line_settings(
    lines: list[Line], line_index: int, labels: set[str], header: Line | None
) -> Iterator[Setting]:
    line = lines[line_index]
    filled_indices = [index for index, cell in enumerate(line.cells) if cell]
    for index in (index for index in filled_indices if line.cells[index] in labels):
        cell = line.cells[index]
        is_beside_table = _is_sparse_column(lines, index, line) and not (
            header and line is not header and header.get_cell(index)
        )
        later_indices = [i for i in filled_indices if i > index and line.cells[i] not in ("=", ":")]
        # A line of its own has a title or a label first, and at most one pair after it.
        has_own_line = len(filled_indices) <= MAX_SETTING_CELLS and (
            (index == filled_indices[0] and len(later_indices) <= 2)
            or (header is not None and line.number < header.number)
        )
        if not (is_beside_table or has_own_line):
            continue
        if assignment := parse_assignment(cell):
            end = index + 1
            # A comma that separates cells also splits "γ = 0,95".
            if assignment[1] == "0" and line.get_cell(end).rstrip(")").isdecimal():
                assignment, end = (assignment[0], f"0.{line.cells[end].rstrip(')')}"), end + 1
            yield Setting(line, *assignment, [(line.number, i) for i in range(index, end)])
            continue
        label = _find_label(cell) or cell
        line_below = lines[line_index + 1] if line_index + 1 < len(lines) else line
        if later_indices and _is_value(label, value := line.cells[later_indices[0]]):
            if len(later_indices) > 1 and _is_value(label, line.cells[later_indices[1]]):
                continue  # A matrix row of a state named gamma.
            end = (
                len(line.cells)
                if has_own_line and index == filled_indices[0]
                else later_indices[0] + 1
            )
            yield Setting(line, label, value, [(line.number, i) for i in range(index, end)])
        elif (
            get_role(cell) == "discount"
            and len(later_indices) == 1
            and not get_role(value)
            and (
                (is_beside_table and index > 0 and not line.cells[index - 1])
                or (len(filled_indices) == 2 and cell.casefold() != "gamma")
            )
        ):
            # Keep an unreadable value such as #REF!, so that it is reported and not defaulted.
            yield Setting(
                line, cell, value, [(line.number, index), (line.number, later_indices[0])]
            )
        elif (is_beside_table or len(filled_indices) == 1) and line is not header:
            is_alone = is_beside_table or sum(map(bool, line_below.cells)) == 1
            if is_alone and _is_value(label, value := line_below.get_cell(index)):
                yield Setting(
                    line, label, value, [(line.number, index), (line_below.number, index)]
                )


def _is_sparse_column(lines: list[Line], index: int, line: Line) -> bool:
    """Return True if at most half of the other lines of a table have a cell in column `index`."""
    other_lines = [other for other in lines[:1000] if other is not line and len(other.cells) > 1]
    return 2 * sum(bool(other.get_cell(index)) for other in other_lines) <= len(other_lines)
