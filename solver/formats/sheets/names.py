"""Parses and compares the state and action names in cells."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from operator import attrgetter

from solver.formats.sheets.escaping import WHOLE_NUMBER, unescape_cell
from solver.formats.sheets.transition_list import Row
from solver.formats.similar_names import (
    SimilarPair,
    choose_spellings,
    choose_state_spellings,
    find_equivalent_names,
)

FLOAT = re.compile(r"-?[0-9]+\.[0-9]+(e[+-][0-9]{2})?", re.IGNORECASE)


def parse_names(cells: Iterable[str]) -> dict[str, str]:
    """Map each cell to its name. NumPy and pandas write 1 as 1.0, which is converted back."""
    names = {cell: unescape_cell(cell) for cell in set(cells)}
    floats = {cell: float(cell) for cell in names if FLOAT.fullmatch(cell)}
    if all(value.is_integer() for value in floats.values()):
        names |= {cell: str(int(value)) for cell, value in floats.items()}
    return names


def infer_state_order(endpoints: list[tuple[str, str]]) -> list[str]:
    """Order states by number if all are integers, else by first use under “from”, then “to”."""
    names = list(dict.fromkeys([row[end] for end in (0, 1) for row in endpoints]))
    return sorted(names, key=int) if all(map(WHOLE_NUMBER.fullmatch, names)) else names


def merge_similar_names(rows: list[Row], declared_states: Collection[str]) -> list[Row]:
    """Ask about near-duplicate names, and return `rows` with the chosen spellings.

    Two of the `declared_states` are distinct however similar, as are the actions of such a state.
    """
    transition_rows = [row for row in rows if row.target]
    states = choose_state_spellings(
        [(row.source, row.target) for row in transition_rows], declared_states
    )
    actions = choose_spellings(
        find_similar_actions(
            (states.get(source, source), action)
            for source, action in dict.fromkeys(
                map(attrgetter("source", "action"), transition_rows)
            )
            if source not in declared_states
        ),
        "action",
    )
    if not states and not actions:
        return rows
    return [
        row._replace(
            source=states.get(row.source, row.source),
            action=actions.get(row.action, row.action),
            target=states.get(row.target, row.target),
        )
        for row in rows
    ]


def find_similar_actions(pairs: Iterable[tuple[str, str]]) -> list[SimilarPair]:
    """Return the equivalent action names that occur in one state, given (state, action) pairs."""
    states_by_action = defaultdict(set)
    for state, action in pairs:
        states_by_action[action].add(state)
    actions_by_state = defaultdict(list)
    if find_equivalent_names(states_by_action):
        for action, states in states_by_action.items():
            for state in states:
                actions_by_state[state].append(action)
    similar_pairs = (
        pair for names in actions_by_state.values() for pair in find_equivalent_names(names)
    )
    return sorted({pair.name: pair for pair in similar_pairs}.values())
