"""Matches the column headings of a matrix to its row names, undoing what tools do to them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from solver.formats.sheets.names import parse_names
from solver.formats.sheets.vocabulary import FROM_PREFIX, TO_PREFIX, get_role
from solver.formats.similar_names import normalize_name

CORNER_SEPARATOR = re.compile(r"\s*[\\/|]\s*")


def match_headings(headings: Iterable[str], row_names: Iterable[str]) -> dict[str, str]:
    """Map each of `headings` that names a row to that row's spelling."""
    rows = dict.fromkeys(name for name in row_names if name)
    unique_headings = dict.fromkeys(heading for heading in headings if heading)
    matches = {heading: heading for heading in unique_headings if heading in rows}
    converters: list[Callable[[list[str]], list[str]]] = [
        lambda names: names,
        _convert_to_r_names,
        lambda names: [f"V{name}" for name in names],
        # MATLAB's makeValidName.
        lambda names: [re.sub(r"^(?=[\W\d_])", "x", re.sub(r"\W", "_", name)) for name in names],
    ]
    for convert in converters:
        remaining_headings = [heading for heading in unique_headings if heading not in matches]
        matched_rows = set(matches.values())
        if not remaining_headings or len(matched_rows) == len(rows):
            break
        name_by_cell = parse_names([*remaining_headings, *rows])
        spellings = convert([name_by_cell[row] for row in rows])
        for normalize in (str, normalize_name):
            keys = [normalize(spelling) for spelling in spellings]
            # A lossy key must not decide between rows, or between headings.
            key_counts = Counter([*keys, *(normalize(name_by_cell[h]) for h in remaining_headings)])
            row_by_key = dict(zip(keys, rows, strict=True))
            for heading in remaining_headings:
                key = normalize(name_by_cell[heading])
                row = row_by_key.get(key)
                if row and key_counts[key] == 2 and row not in matched_rows:
                    matched_rows.add(matches.setdefault(heading, row))
    return matches


def strip_directions(
    headings: list[str], row_names: list[str]
) -> tuple[list[str], list[str], bool]:
    """Remove the prefixes of "From x" and "To x". The flag is True if the rows are the targets."""
    if set(headings) & set(row_names) - {""} and not any(map(FROM_PREFIX.match, row_names)):
        prefixed_headings = set(filter(TO_PREFIX.match, headings))
        if not prefixed_headings or prefixed_headings & set(row_names):
            return headings, row_names, False
    for row_prefix, column_prefix in ((FROM_PREFIX, TO_PREFIX), (TO_PREFIX, FROM_PREFIX)):
        columns = [_remove_prefix(column_prefix, heading) for heading in headings]
        rows = [_remove_prefix(row_prefix, name) for name in row_names]
        if len(match_headings(columns, rows)) > len(match_headings(headings, row_names)):
            return columns, rows, row_prefix is TO_PREFIX
    return headings, row_names, False


def is_transposed_corner(corner: str) -> bool:
    r"""Return True for a corner cell such as "To \ From", which says that rows are targets."""
    return [get_role(part) for part in CORNER_SEPARATOR.split(corner)] == ["to", "from"]


def _remove_prefix(prefix: re.Pattern[str], text: str) -> str:
    return text[match.end() :] if (match := prefix.match(text)) else text


def _convert_to_r_names(names: list[str]) -> list[str]:
    """Apply R's `make.names(unique = TRUE)`, as `read.csv` and `data.frame` do to headings."""
    counts: Counter[str] = Counter()
    converted_names = []
    for name in names:
        valid_name = re.sub(r"[^\w.]", ".", re.sub(r"^(?![^\W\d_]|\.(?!\d))", "X", name))
        converted_names.append(
            f"{valid_name}.{counts[valid_name]}" if counts[valid_name] else valid_name
        )
        counts[valid_name] += 1
    return converted_names
