"""Reads sequences that repeat one pattern, such as s, a, r, s, a, r, …, or states alone."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from solver.diagnostics import quote_text
from solver.formats.choices import get_choice, make_question, require_choice
from solver.formats.episodes.table import Role, StepTable
from solver.formats.episodes.tokens import ELLIPSIS, Token
from solver.formats.sheets.number_cells import parse_cell_value

Pattern = tuple[Role, ...]

# By the value of the choice `sequence`.
PATTERNS: dict[str, Pattern] = {
    "s": ("from",),
    "sr": ("from", "reward"),
    "sa": ("from", "action"),
    "sar": ("from", "action", "reward"),
    "sra": ("from", "reward", "action"),
}
ACTION_WORD = re.compile(
    r"left|right|up|down|north|south|east|west|stay|go|stop|exit|wait|a_?[\d₀-₉]+|[←↑↓]",
    re.IGNORECASE,
)
# Among numbered states.
MAX_NAMED_TERMINALS = 2


class Group(NamedTuple):
    """A line or a tuple, the number of its block, and how that is printed."""

    line_number: int
    tokens: list[Token]
    block: int
    has_heading: bool
    has_arrows: bool

    @property
    def texts(self) -> list[str]:
        return [token.text for token in self.tokens]


class EpisodeFields(NamedTuple):
    """The fields of one episode. `is_truncated` is True if an ellipsis follows them."""

    line_number: int
    texts: list[str]
    is_truncated: bool


def find_reward_patterns(groups: list[Group]) -> list[Pattern]:
    """Return the patterns that have numbers exactly where `groups` can have rewards."""
    patterns = [
        pattern
        for pattern in PATTERNS.values()
        if "reward" in pattern and _has_valid_fields(_collect_fields(groups, pattern))
    ]
    # If both "sar" and "sra" match, the documented order "sar" applies.
    return [p for p in patterns if p != PATTERNS["sra"] or PATTERNS["sar"] not in patterns]


def choose_pattern(groups: list[Group]) -> Pattern | None:
    """Return the pattern of `groups`, or None if none fits.

    Raises:
        ChoiceRequiredError: Several patterns fit.
    """
    if choice := get_choice("sequence", PATTERNS):
        return PATTERNS[choice]
    labels = tuple(dict.fromkeys(token.role for token in groups[0].tokens))
    if labelled_pattern := next((p for p in PATTERNS.values() if p == labels), None):
        return labelled_pattern
    patterns = _find_patterns(groups)
    if len(patterns) < 2:
        return next(iter(patterns), None)
    options = {
        key: ", ".join([*pattern, *pattern, "…"]).replace("from", "state").capitalize()
        for key, pattern in PATTERNS.items()
        if pattern in patterns
    }
    message = f"What does the sequence {quote_text(', '.join(groups[0].texts))} consist of?"
    return PATTERNS[
        require_choice(make_question("ambiguous-sequence", message, "sequence", options))
    ]


def build_sequence_table(groups: list[Group], pattern: Pattern) -> StepTable:
    """Return a table with a row for each state of `groups`, and the fields that follow it."""
    columns: list[list[str]] = [[] for _ in (*pattern, "truncated")]
    line_numbers: list[int] = []
    blocks: list[int] = []
    for index, sequence in enumerate(_iter_sequences(groups, len(pattern))):
        padded_texts = sequence.texts + [""] * (-len(sequence.texts) % len(pattern))
        row_count = len(padded_texts) // len(pattern)
        for offset, column in enumerate(columns[:-1]):
            column.extend(padded_texts[offset :: len(pattern)])
        columns[-1] += [""] * (row_count - 1) + ["yes" * sequence.is_truncated]
        line_numbers += [sequence.line_number] * row_count
        blocks += [index] * row_count
    return StepTable(
        [*columns], line_numbers, blocks, has_episode_headings=True, roles=(*pattern, "truncated")
    )


def _find_patterns(groups: list[Group]) -> list[Pattern]:
    sequences = list(_iter_sequences(groups, 1))
    names = {text for sequence in sequences for text in sequence.texts}
    numbers = {text for text in names if parse_cell_value(text) is not None}
    patterns = find_reward_patterns(groups)
    if not numbers:
        return _find_word_patterns(groups)
    # Numbered states may end in a named terminal.
    inner_names = {text for sequence in sequences for text in sequence.texts[:-1]}
    if not inner_names <= numbers or not all(re.fullmatch(r"[-−]?\d+", text) for text in numbers):
        return patterns or [PATTERNS["sa"]] * _has_valid_fields(
            _collect_fields(groups, PATTERNS["sa"])
        )
    is_numbering = numbers == set(map(str, range(1, len(numbers) + 1)))
    if all(map(str.isdecimal, numbers)) and (is_numbering or groups[0].has_arrows):
        return [PATTERNS["s"]]
    has_negative_rewards = patterns and not all(map(str.isdecimal, numbers))
    return patterns if has_negative_rewards else [PATTERNS["s"], *patterns]


def _find_word_patterns(groups: list[Group]) -> list[Pattern]:
    """Every second word may be an action, if it is never a state, and repeats or looks like one."""
    fields = _collect_fields(groups, PATTERNS["sa"])
    states, actions = set(fields["from"]), set(fields["action"])
    if not actions or not states.isdisjoint(actions):
        return [PATTERNS["s"]]
    if all(map(ACTION_WORD.fullmatch, actions)) and not any(map(ACTION_WORD.fullmatch, states)):
        return [PATTERNS["sa"]]
    has_repeated_action = any(
        len(set(sequence.texts[1::2])) < len(sequence.texts[1::2])
        for sequence in _iter_sequences(groups, 2)
    )
    is_ambiguous = has_repeated_action or any(map(ACTION_WORD.fullmatch, actions))
    return [PATTERNS["s"], PATTERNS["sa"]] if is_ambiguous else [PATTERNS["s"]]


def _iter_sequences(groups: list[Group], period: int) -> Iterator[EpisodeFields]:
    """Yield each block as one sequence if it has a heading or one step a group; else each group."""
    is_stepwise = all(len(group.tokens) <= period for group in groups)
    for _, members in groupby(groups, lambda group: group.block):
        block = list(members)
        is_whole = is_stepwise or block[0].has_heading
        for parts in [block] if is_whole else ([group] for group in block):
            texts = [text for part in parts for text in part.texts]
            if fields := texts[:-1] if texts[-1] == ELLIPSIS else texts:
                yield EpisodeFields(parts[0].line_number, fields, texts[-1] == ELLIPSIS)


def _collect_fields(groups: list[Group], pattern: Pattern) -> dict[Role, list[str]]:
    sequences = list(_iter_sequences(groups, len(pattern)))
    return {
        role: [text for sequence in sequences for text in sequence.texts[offset :: len(pattern)]]
        for offset, role in enumerate(pattern)
    }


def _has_valid_fields(fields: dict[Role, list[str]]) -> bool:
    """Return True if rewards are numbers, and names are words or unsigned integers."""
    rewards = set(fields.get("reward", ["0"]))
    states, actions = set(fields["from"]), set(fields.get("action", ()))
    numbered_states = {name for name in states if parse_cell_value(name) is not None}
    numbered_actions = {name for name in actions if parse_cell_value(name) is not None}
    return (
        bool(rewards)
        and all(parse_cell_value(text) is not None for text in rewards)
        and all(map(str.isdecimal, numbered_states | numbered_actions))
        and numbered_actions in (set(), actions)
        and (not numbered_states or fields["from"][0] in numbered_states)
        and (not numbered_states or len(states - numbered_states) <= MAX_NAMED_TERMINALS)
        and (states - numbered_states).isdisjoint(actions)
    )
