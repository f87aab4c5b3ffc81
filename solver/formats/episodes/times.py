"""Orders the cells of a time column: numbers, dates, clock times, or labels such as "week 3"."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import repeat
from operator import attrgetter, sub

import numpy as np
from numpy.typing import ArrayLike

from solver.diagnostics import quote_text
from solver.formats.choices import make_question, require_choice
from solver.formats.sheets.escaping import MONTHS
from solver.formats.sheets.number_cells import parse_cell_value
from solver.model.sparse_matrix import Indices

MONTH = rf"(?:{MONTHS})[a-z]*\.?"
WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)(?:day|sday|nesday|rsday|urday)?"
CLOCK = (
    r"(?:,?[ T]*(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<meridiem>[ap]m)?(?: ?(?:z|utc))?)?"
)
TIME_PATTERNS = [
    re.compile(rf"(?:{WEEKDAY},? )?{date}{CLOCK}", re.IGNORECASE)
    for date in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)月?(?:[-/.]?(?P<day>\d\d?)日?)?",
        r"(?P<first>\d\d?)[-/.](?P<middle>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
        rf"(?:(?P<day>\d\d?)[-. ]+)?(?P<month>{MONTH})[-, ]+(?P<year>\d{{4}}|\d\d)",
        rf"(?P<month>{MONTH}) (?P<day>\d\d?),? (?P<year>\d{{4}})",
        r"(?P<year>\d{4})[- ]?[qw](?P<month>\d\d?)",
        r"q(?P<month>\d)[- ](?P<year>\d{4})",
        r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
        r"(?:t|w|d|q|step|week|day|month|year|period)[ =_]?(?P<day>\d{1,9})",
        r"(?=\d)",
    )
]
# Without a year these repeat, so they do not determine the order.
CYCLIC_TIME = re.compile(f"{WEEKDAY}|{MONTH}", re.IGNORECASE)
DATE_ORDER_OPTIONS = {"day-first": "Day, month, year", "month-first": "Month, day, year"}
CYCLIC_ORDER_OPTIONS = {"rows": "The order of the rows", "calendar": "The order of the calendar"}
WEEKDAY_NAMES = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
MAX_MONTH = 12


def is_date(cell: str) -> bool:
    """Return True for a date, a clock time or a numbered period, but not a plain number."""
    return parse_cell_value(cell) is None and (
        bool(_match_time(cell)) or _read_iso_times([cell]) is not None
    )


def is_time(cell: str) -> bool:
    return parse_cell_value(cell) is not None or is_date(cell)


def rank_times(cells: Sequence[str]) -> Indices | None:
    """Return the rank of each of `cells` in time, or None if they are not all of one kind.

    Raises:
        ChoiceRequiredError: The order depends on whether the day or the month is written first.
    """
    for read_keys in (_read_plain_numbers, _read_iso_times, _read_numbers):
        if (keys := read_keys(cells)) is not None:
            return np.unique(keys, return_inverse=True)[1]
    matches = [match.groupdict() for match in map(_match_time, cells) if match]
    if len(matches) < len(cells):
        return None
    ranks = {
        order: _rank_rows([_get_sort_key(parts, order) for parts in matches])
        for order, month_group in zip(DATE_ORDER_OPTIONS, ("middle", "first"), strict=True)
        if all(int(parts.get(month_group, 0)) <= MAX_MONTH for parts in matches)
    }
    if len(ranks) < 2 or np.array_equal(ranks["day-first"], ranks["month-first"]):
        return next(iter(ranks.values()), None)
    message = f"In dates such as {quote_text(cells[0])}, is the day or the month first?"
    return ranks[
        require_choice(make_question("ambiguous-date", message, "dates", DATE_ORDER_OPTIONS))
    ]


def rank_cyclic_times(cells: Sequence[str], indices: Indices, ids: Indices) -> Indices | None:
    """Return the calendar rank of each row's month or weekday, or None to keep the rows' order.

    Row i has the time `cells[indices[i]]` and the id `ids[i]`.

    Raises:
        ChoiceRequiredError: A row is nearer to being before the previous one of its id than after.
    """
    prefixes = [cell[:3].casefold() for cell in cells]
    for names in (WEEKDAY_NAMES, MONTHS.split("|")):
        if set(prefixes) <= set(names):
            break
    else:
        return None
    ranks: Indices = np.array([names.index(prefix) for prefix in prefixes])[indices]
    order = np.argsort(ids, kind="stable")
    is_backward = 2 * (np.diff(ranks[order]) % len(names)) > len(names)
    is_backward &= np.diff(ids[order]) == 0
    if not is_backward.any():
        return None
    position = int(is_backward.argmax())
    first, second = (quote_text(cells[indices[row]]) for row in order[position : position + 2])
    message = f"The time {second} follows {first}, and has no year. Which order is right?"
    question = make_question("ambiguous-order", message, "order", CYCLIC_ORDER_OPTIONS)
    return ranks if require_choice(question) == "calendar" else None


def _read_plain_numbers(cells: Sequence[str]) -> ArrayLike | None:
    # Integers come first, because nanosecond timestamps exceed the precision of float64.
    for number_type in (int, float):
        with suppress(ValueError):
            numbers = list(map(number_type, cells))
            return numbers if number_type is int or np.isfinite(numbers).all() else None
    return None


def _read_numbers(cells: Sequence[str]) -> ArrayLike | None:
    numbers = []
    for cell in cells:
        if (number := parse_cell_value(cell)) is None:
            return None
        numbers.append(number)
    return numbers


def _read_iso_times(cells: Sequence[str]) -> ArrayLike | None:
    """Return a sort key for each of `cells` in ISO 8601. A time without a zone is taken as UTC."""
    try:
        times = list(map(datetime.fromisoformat, cells))
    except ValueError:
        return None
    if not any(map(attrgetter("tzinfo"), times)):
        # Unlike `timestamp`, a difference ignores the daylight saving time of this machine.
        return list(map(timedelta.total_seconds, map(sub, times, repeat(times[0]))))
    return [(time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() for time in times]


def _match_time(cell: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(cell) for pattern in TIME_PATTERNS)), None)


def _get_sort_key(parts: dict[str, str], order: str) -> tuple[float, ...]:
    day, month = parts.get("day") or "0", parts.get("month") or "0"
    if "first" in parts:
        day, month = (parts["first"], parts["middle"])[:: 1 if order == "day-first" else -1]
    month_number = (
        int(month) if month.isdecimal() else MONTHS.split("|").index(month[:3].casefold()) + 1
    )
    year, hour = int(parts.get("year") or 0), int(parts["hour"] or 0)
    if len(parts.get("year") or "") == 2:
        year += 2000 if year < 69 else 1900  # The rule of POSIX strptime.
    if meridiem := parts["meridiem"]:
        hour = hour % 12 + 12 * (meridiem.lower() == "pm")
    return (
        year,
        month_number,
        int(day),
        hour,
        int(parts["minute"] or 0),
        float(parts["second"] or 0),
    )


def _rank_rows(keys: list[tuple[float, ...]]) -> Indices:
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return np.array([ranks[key] for key in keys])
