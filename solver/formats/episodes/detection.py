"""Decides whether a file that may hold a model holds recorded episodes instead.

Text that is a valid model without any sign of a recording stays a model. A table of transitions
without probabilities has the same transition probabilities under both readings.
"""

import re
from itertools import pairwise

from solver.diagnostics import ModelError
from solver.formats.choices import ChoiceLog, apply_choices, get_choice, get_chosen_values
from solver.formats.episodes.blocks import HEADING, find_headings
from solver.formats.episodes.delimited import get_sample_text, read_delimited_table
from solver.formats.episodes.reader import DOCUMENT_START, read_step_table
from solver.formats.episodes.roles import LOG_ROLES, Layout, count_joins, find_layouts
from solver.formats.episodes.table import MAX_SAMPLE_ROWS, ROLE_LABELS, StepTable, get_heading_role
from solver.formats.episodes.times import is_date
from solver.formats.episodes.tokens import ARROW
from solver.formats.sheets.cells import split_cells
from solver.formats.sheets.columns import could_hold_probabilities
from solver.formats.sheets.headers import MAX_HEADER_SEARCH_LINES, find_header, get_line_roles
from solver.formats.sheets.number_cells import parse_cell_value
from solver.formats.sheets.vocabulary import get_role

CONTENT_OPTIONS = {"model": "A model", "episodes": "Recorded episodes"}
# Mermaid, a labelled arrow of a model, and the variables of a matrix in source code.
MODEL_SYNTAX = re.compile(
    r"(?m)^\s*(?:stateDiagram|(?:flowchart|graph) [A-Z]{2}\b|[PTQR]\w? *(?:=|<-))"
    r"|\b(?:Fraction|Rational|array|matrix)\("
    r"|(?:>|→)[^>→\n:]{1,80}:"
)
MAX_JSON_SAMPLE_LENGTH = 32_000_000


def is_recording(text: str) -> bool:
    """Return True if `text` should be read as episodes. The choice `content` overrides this."""
    choice = get_choice("content", CONTENT_OPTIONS)
    # A document holds its own model, even if it has episodes.
    if DOCUMENT_START.match(text):
        return False
    if choice:
        return choice == "episodes"
    if not set(get_chosen_values("column")) <= set(ROLE_LABELS):
        return False
    sample = get_sample_text(text, MAX_SAMPLE_ROWS + MAX_HEADER_SEARCH_LINES)
    if _has_unambiguous_headings(sample):
        return True
    if MODEL_SYNTAX.search(sample):
        return False
    try:
        # The trial must neither use nor record the user's choices.
        with apply_choices(ChoiceLog({"header": "yes"} if _has_unique_first_line(sample) else {})):
            return not _has_model_header(sample) and _is_recorded(
                _read_sample(text, sample), sample
            )
    except ModelError:
        return False


def is_transition_table(text: str) -> bool:
    """Return True if the recording `text` is also a table of transitions with equal shares."""
    sample = get_sample_text(text)
    if get_choice("content", CONTENT_OPTIONS) or _has_unambiguous_headings(sample):
        return False
    if not (table := read_delimited_table(sample)):
        return False
    if table.header:
        roles = {get_role(heading) for heading in table.header if heading}
        return None not in roles and {"from", "to"} <= roles
    return find_layouts(table) in ([("from", "to")], [("from", "action", "to")])


def _has_unambiguous_headings(text: str) -> bool:
    """Return True for headings that are not also the names of states, as "Trial 1" could be."""
    lines = text.splitlines()
    headings = [heading[0] for line in lines for heading in find_headings(line)]
    return bool(headings) and sum(len(HEADING.findall(line)) for line in lines) <= len(headings) + 1


def _has_unique_first_line(text: str) -> bool:
    """Return True for a single column whose first cell occurs once, so that it may be a header."""
    first_line, *lines = text.split() or [""]
    is_single_column = len(lines) + 1 == len(text.strip().splitlines()) and "," not in text
    return is_single_column and len(lines) > 2 and first_line not in lines


def _has_model_header(text: str) -> bool:
    header = find_header(split_cells(get_sample_text(text, MAX_HEADER_SEARCH_LINES)))
    return header is not None and not get_line_roles(header) <= set(ROLE_LABELS)


def _read_sample(text: str, sample: str) -> StepTable:
    # Part of a JSON list cannot be parsed.
    is_json_list = re.match(r'\s*\[\s*\{\s*"', sample) and "probab" not in sample
    return read_step_table(text if is_json_list and len(text) < MAX_JSON_SAMPLE_LENGTH else sample)


def _is_recorded(table: StepTable, text: str) -> bool:
    sample = table.get_sample()
    if table.roles:
        return _is_recorded_sequence(table, sample, text)
    if len(sample) < 4 and ARROW.search(text):
        return False  # The arrows of a model.
    roles = set(map(get_heading_role, table.header))
    # The headings of a matrix recur as the names of its rows.
    if not {"from", "to"} <= roles and any(
        set(table.header) & set(cells) - {""} for cells in sample
    ):
        return False
    if not (layouts := find_layouts(table)):
        if {"episode", "time"} <= roles:
            return True
        return {"from", "time"} <= roles and "to" not in roles
    if not table.header and could_hold_probabilities(sample):
        return False
    return any(_has_recorded_rows(table, layout, sample) for layout in layouts)


def _is_recorded_sequence(table: StepTable, sample: list[list[str]], text: str) -> bool:
    states, has_rewards = sample[0], "reward" in (table.roles or ())
    longest_length = max(map(table.blocks[: len(states)].count, set(table.blocks[: len(states)])))
    if ARROW.search(text):
        # A model has one arrow on a line.
        return any(len(ARROW.findall(line)) > 1 for line in text.splitlines())
    if all(parse_cell_value(state) is not None for state in states):
        return len(set(table.line_numbers)) == 1 and len(set(states)) < len(states) > 3
    if has_rewards and longest_length <= 2:
        lines = split_cells(text)
        width = max(len(line.cells) for line in lines)
        cells = [[line.get_cell(index) for line in lines] for index in range(min(width, 6))]
        return longest_length > 1 and not could_hold_probabilities(cells)
    if has_rewards:
        return (
            not any(0 < (parse_cell_value(cell) or 0) < 1 for cell in sample[-2])
            or len(set(table.blocks)) == 1
        )
    return longest_length > 3 and 4 * len(set(states)) <= 3 * len(states)


def _has_recorded_rows(table: StepTable, layout: Layout, sample: list[list[str]]) -> bool:
    cells = dict(zip(layout, sample, strict=True))
    rows = list(zip(*(cells[role] for role in layout if role != "ignore"), strict=True))
    has_duplicates = len(set(rows)) < len(rows)
    numbers = [[parse_cell_value(cell) for cell in column] for column in sample]
    is_numeric = all(number is not None for column in numbers for number in column)
    has_known_heading = any(map(get_heading_role, table.header))
    if is_numeric and not has_known_heading and len(rows) <= len(layout) + 1:
        return False  # It could be a matrix.
    if "to" not in cells:
        times = numbers[layout.index("time")] if "time" in layout else []
        if any(time is not None and 0 < time < 1 for time in times) and not has_known_heading:
            return False
        is_reordered_log = set(layout) == set(LOG_ROLES) and layout != LOG_ROLES
        if is_reordered_log and not table.header and None not in times:
            return False  # It could be (state, action, next state), with numbered states.
        is_ordered = "time" in cells or "episode" in cells
        return (is_ordered and len(rows) > 2) or (
            has_duplicates and (has_known_heading or not is_numeric)
        )
    if len(layout) == 3 and "reward" in layout and not table.header:
        return False  # The numbers could be counts, actions or states.
    is_joined = len(rows) > 2 and 2 * count_joins(cells["from"], cells["to"]) >= len(rows) - 1
    if has_duplicates or "truncated" in cells or ("episode" in cells and has_known_heading):
        return True
    if table.header or "reward" not in cells:
        has_ordered_times = "time" in cells and _are_times_ordered(cells["time"])
        return is_joined and (has_ordered_times or bool({"episode", "next action"} & cells.keys()))
    # Unlike counts, rewards can be negative, and their rows follow each other.
    return is_joined or any((reward or 0) < 0 for reward in numbers[layout.index("reward")])


def _are_times_ordered(cells: list[str]) -> bool:
    """Return True for dates, or numbers that mostly increase by 1. Others may be durations."""
    if all(map(is_date, cells)):
        return True
    times = [parse_cell_value(cell) or 0 for cell in cells]
    return 2 * sum(later - earlier == 1 for earlier, later in pairwise(times)) >= len(times)
