"""Finds names that may be two spellings of one state or action, and asks whether they are.

In a format that does not declare its states, any misspelling would create one.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from solver.diagnostics import Diagnostic, quote_text
from solver.formats.choices import make_question, require_choices

# A separator between digits is significant, as in "1 11" and "11 1". So is a sign, as in "A-".
INSIGNIFICANT = re.compile(
    r"(?<=[^\W\d_])[\s._-]+(?=[^\W_])|(?<=\d)[\s._-]+(?=[^\W\d_])|(?<!\d)\s+|\s+(?!\d)|\.$"
    r"|(?<![\d.,])0+(?=\d)|(?<=[a-z])[\u0300-\u036f]+"
)
NON_DIGITS = re.compile(r"\D+")
# "Class A" and "stateB" belong to a series, whose members differ in one letter by design.
SERIES_LETTER = re.compile(r"(?<![^\W\d_])[^\W\d_](?![^\W\d_])|(?<=[a-z])[A-Z](?![a-z])")
MIN_DISTINCT_LETTERS = 3
MIN_TYPO_LENGTH = 4
MAX_TYPO_LENGTH = 40


class SimilarPair(NamedTuple):
    """`name` may be a misspelling of `original`, because of `reason`."""

    name: str
    original: str
    reason: str


def normalize_name(name: str) -> str:
    """Remove differences of letter case, width, accents, word separators and leading zeros."""
    if name.isascii() and name.isalpha():
        return name.lower()
    return INSIGNIFICANT.sub("", unicodedata.normalize("NFKD", name).casefold())


def find_similar_states(sources: Sequence[str], targets: Sequence[str]) -> list[SimilarPair]:
    """Return the suspicious pairs among the endpoints of transitions.

    Names with the same normal form always are. Names that are one edit apart are if one of them
    lacks incoming or outgoing transitions, as a typing error does.
    """
    counts = Counter([*sources, *targets])
    ranked_names = sorted(counts, key=counts.__getitem__, reverse=True)
    pairs = find_equivalent_names(ranked_names)
    paired_names = {pair.name for pair in pairs}
    names = [name for name in ranked_names if name not in paired_names]
    return pairs + list(_find_typos(names, set(sources) ^ set(targets)))


def find_equivalent_names(names: Collection[str]) -> list[SimilarPair]:
    """Pair each of the distinct `names` with the first that has the same normal form."""
    originals: dict[str, str] = {}
    return [
        SimilarPair(name, original, _describe_difference(name, original))
        for name in names
        if (original := originals.setdefault(normalize_name(name), name)) != name
    ]


def choose_spellings(pairs: Sequence[SimilarPair], kind: str = "state") -> dict[str, str]:
    """Ask about each of `pairs`, and return the replacement of each name that the user merges."""
    values = require_choices([_make_name_question(pair, kind) for pair in pairs])
    replacements = {
        pair.name: pair.original
        for pair, value in zip(pairs, values, strict=True)
        if value == "merge"
    }
    return {name: replacements.get(original, original) for name, original in replacements.items()}


def choose_state_spellings(
    endpoints: Sequence[tuple[str, str]], declared_states: Collection[str]
) -> dict[str, str]:
    """Apply `choose_spellings` to the similar states among (source, target) `endpoints`.

    Two of the `declared_states` are distinct however similar, and none of them is replaced.
    """
    sources, targets = [source for source, _ in endpoints], [target for _, target in endpoints]
    return choose_spellings(
        [
            pair._replace(name=pair.original, original=pair.name)
            if pair.name in declared_states
            else pair
            for pair in find_similar_states(sources, targets)
            if pair.name not in declared_states or pair.original not in declared_states
        ]
    )


def _make_name_question(pair: SimilarPair, kind: str) -> Diagnostic:
    name, original = quote_text(pair.name), quote_text(pair.original)
    return make_question(
        "similar-names",
        f"{name} and {original} {pair.reason}. Are they the same {kind}?",
        f"{kind}:{pair.name}",
        {"merge": f"Read {name} as {original}", "keep": f"Keep two {kind}s"},
    )


def _describe_difference(name: str, original: str) -> str:
    if name.casefold() == original.casefold():
        return "differ only in letter case"
    if name.isdecimal():
        return "are the same number"
    return "differ only in spacing, punctuation, accents or letter case"


def _find_typos(names: list[str], suspects: set[str]) -> Iterator[SimilarPair]:
    """Yield each suspect that is one edit from a name that is no suspect, or precedes it.

    Two words are candidates if they are equal after deleting at most one letter from each, which
    takes linear time to index. Names with different digits are never compared.
    """
    if not suspects:
        return
    suspect_digits = {NON_DIGITS.sub("", name) for name in suspects}
    index: dict[str, list[str]] = defaultdict(list)
    for name in sorted(names, key=suspects.__contains__):
        if len(name) > MAX_TYPO_LENGTH or NON_DIGITS.sub("", name) not in suspect_digits:
            continue
        word = name.casefold()
        keys = [word, *(word[:i] + word[i + 1 :] for i, c in enumerate(word) if c.isalpha())]
        if name in suspects:
            # A few candidates for each key bound the time on a file of near-identical names.
            candidates = (other for key in keys for other in index[key][:8])
            if original := next((other for other in candidates if _is_typo(name, other)), None):
                yield SimilarPair(name, original, "differ by what may be a typing error")
        for key in keys:
            index[key].append(name)


def _is_typo(name: str, other: str) -> bool:
    """Return True if the names differ by one inserted, replaced or transposed letter."""
    first, second = name.casefold(), other.casefold()
    if (
        len(set(filter(str.isalpha, first + second))) < MIN_DISTINCT_LETTERS
        or SERIES_LETTER.sub("", name) == SERIES_LETTER.sub("", other)
        or unicodedata.east_asian_width(first[0]) == "W"  # Each character is a word.
    ):
        return False
    start = _count_common_prefix(first, second)
    end = _count_common_prefix(first[start:][::-1], second[start:][::-1])
    removed, added = first[start : len(first) - end], second[start : len(second) - end]
    if len(removed) == 2 and removed == added[::-1]:
        return True
    # A different initial makes another word, as in "sold" and "cold".
    is_edit = max(len(removed), len(added)) == 1 and not (removed and added and start == 0)
    return is_edit and max(len(first), len(second)) >= MIN_TYPO_LENGTH


def _count_common_prefix(first: str, second: str) -> int:
    length = min(len(first), len(second))
    return next((index for index in range(length) if first[index] != second[index]), length)
