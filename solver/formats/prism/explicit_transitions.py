"""Parses the explicit transition files (.tra) of PRISM, Storm and MRMC.

PRISM's first line has the numbers of states, of choices if it is an MDP, and of transitions.
Each later line is `state [choice] target probability [action]`.
"""

import re
from collections import defaultdict
from collections.abc import Mapping

from solver import limits
from solver.document.schema import State
from solver.formats.decoding import decode_source_text
from solver.formats.prism.annotations import INDEX, add_annotations, split_lines
from solver.formats.results import ParseResult, create_document
from solver.formats.sheets.cells import Line
from solver.formats.sheets.transition_list import Row, TransitionList
from solver.formats.syntax_errors import SyntaxErrorCollector, make_file_error

# A CTMC has rates, and PRISM's reward files have the layout of its transition files.
OTHER_CONTENT = re.compile(r"(?im)\A\s*(?:#.*(?:ctmc|reward|pomdp)|ctmc\b)")


def parse_explicit_transitions(data: bytes, companions: Mapping[str, bytes]) -> ParseResult:
    """Parse a .tra file, with the .lab, .srew and .trew files in `companions`, by extension."""
    text = decode_source_text(data)
    lines = split_lines(text)
    if OTHER_CONTENT.match(text):
        raise make_file_error(
            "This file does not hold the transition probabilities of a DTMC or MDP."
        )
    sizes, has_choices, lines = _split_sizes(lines)
    limits.TRANSITIONS.check_count(len(lines), "The file has {} transitions")
    if sizes and sizes[-1] != len(lines):
        raise make_file_error(
            f"The size line gives {sizes[-1]:,} transitions, but {len(lines):,} follow."
        )
    rows = _parse_rows(lines, has_choices=has_choices)
    indices = {int(name) for row in rows for name in (row.source, row.target)}
    state_count = sizes[0] if sizes else max(indices, default=-1) + 1
    # MRMC numbers its states from 1.
    first_index = int(0 not in indices and state_count in indices)
    limits.STATES.check_count(state_count, "The file has {} states")
    states: list[State] = [{"name": str(first_index + index)} for index in range(state_count)]
    transition_list = TransitionList(rows, "unknown", "probabilities")
    document = create_document(states, transition_list.transitions)
    cells = {line.number: tuple(line.cells[: 2 + has_choices]) for line in lines}
    add_annotations(
        document, companions, [cells[number] for number in transition_list.line_numbers]
    )
    return ParseResult(document, (), transition_list.problems, transition_list.line_numbers)


def _split_sizes(lines: list[Line]) -> tuple[list[int], bool, list[Line]]:
    """Return the declared sizes, whether rows have a choice index, and the transition lines."""
    match [line.cells for line in lines[:2]]:
        case [["STATES", states], ["TRANSITIONS", count]] if all(
            map(INDEX.fullmatch, (states, count))
        ):
            return [int(states), int(count)], False, lines[2:]
        case [[kind], *_] if kind.lower() in ("dtmc", "mdp"):
            return [], kind.lower() == "mdp", lines[1:]
        case [sizes, *_] if len(sizes) in (2, 3) and all(map(INDEX.fullmatch, sizes)):
            return [*map(int, sizes)], len(sizes) == 3, lines[1:]
    raise make_file_error("A .tra file must begin with its numbers of states and transitions.")


def _parse_rows(lines: list[Line], *, has_choices: bool) -> list[Row]:
    errors = SyntaxErrorCollector()
    index_count = 2 + has_choices
    for line in lines:
        has_indices = all(map(INDEX.fullmatch, line.cells[:index_count]))
        has_numeric_label = line.get_cell(index_count + 1)[:1].isdigit()
        if not has_indices or has_numeric_label or len(line.cells) - index_count not in (1, 2):
            errors.add(
                line.number, f"expected: state, {'choice, ' * has_choices}target, probability."
            )
    errors.raise_if_any()
    if not has_choices:
        return [Row(line, line.cells[0], "", line.cells[1], line.cells[2], "") for line in lines]
    choices_by_label = defaultdict(set)
    for line in lines:
        choices_by_label[line.cells[0], line.get_cell(4)].add(line.cells[1])
    rows = []
    for line in lines:
        (source, choice, target, probability), label = line.cells[:4], line.get_cell(4)
        # Two choices with one label are still two actions.
        is_unique = label and len(choices_by_label[source, label]) == 1
        action = label if is_unique else f"{label} {choice}".strip()
        rows.append(Row(line, source, action, target, probability, ""))
    return rows
