"""Parses the files that accompany a .tra file: labels (.lab) and rewards (.srew and .trew).

PRISM begins a reward file with a line of sizes, and numbers the labels. Storm has no line of
sizes, and lists the labels between #DECLARATION and #END.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from solver.diagnostics import ModelError, quote_text
from solver.document.numbers import NumberError, read_number
from solver.document.schema import Document, State
from solver.formats.decoding import decode_source_text
from solver.formats.sheets.cells import Line
from solver.formats.syntax_errors import make_file_error

INDEX = re.compile(r"[0-9]{1,12}")
LABEL_DECLARATION = re.compile(r'([0-9]+)="([^"]*)"')
STORM_DECLARATIONS = re.compile(r"(?s)\A\s*#DECLARATION\b(.*?)#END\b")
STRUCTURE_NAME = re.compile(r'(?m)^# Reward structure:? "([^"\n]+)"')


def split_lines(text: str) -> list[Line]:
    """Return the words of each line of `text` that has any outside a comment."""
    numbered_lines = enumerate((line.partition("#")[0].split() for line in text.splitlines()), 1)
    return [Line(*entry) for entry in numbered_lines if entry[1]]


def add_annotations(
    document: Document, files: Mapping[str, bytes], indices: Sequence[tuple[str, ...]]
) -> None:
    """Add labels, start states and rewards to the `document` of a .tra file.

    Args:
        document: The model, whose states are named by their indices.
        files: The contents of the accompanying files, by extension.
        indices: Each transition's state, choice if the model is an MDP, and next state.

    Raises:
        ModelError: A file is malformed, or does not match the model.
    """
    states = {state["name"]: state for state in document["states"]}
    texts = {extension: decode_source_text(data) for extension, data in files.items()}
    if ".lab" in texts:
        _add_labels(document, states, texts.pop(".lab"))
    structure_names = {name for text in texts.values() for name in STRUCTURE_NAME.findall(text)}
    if len(structure_names) > 1:
        raise _make_error(".trew", None, "it is of another reward structure than the .srew file")
    for name in structure_names:
        document["reward_structure"] = name
    if ".srew" in texts:
        indices_by_key: dict[tuple[str, ...], list[int]] = {
            (name,): [index] for index, name in enumerate(states)
        }
        for index, reward in _read_rewards(".srew", texts[".srew"], indices_by_key, len(states)):
            document["states"][index]["reward"] = reward
    if ".trew" in texts:
        transitions = defaultdict(list)
        for index, key in enumerate(indices):
            transitions[key].append(index)
        for index, reward in _read_rewards(".trew", texts[".trew"], transitions, len(states)):
            document["transitions"][index]["reward"] = reward


def _add_labels(document: Document, states: Mapping[str, State], text: str) -> None:
    if declarations := STORM_DECLARATIONS.match(text):
        names = {name: name for name in declarations[1].split()}
        lines = split_lines("\n" * declarations[0].count("\n") + text[declarations.end() :])
    else:
        header, *lines = split_lines(text) or [Line(1, [])]
        names = dict(LABEL_DECLARATION.findall(" ".join(header.cells)))
        if not names:
            raise _make_error(".lab", header, 'expected the labels, such as 0="init" 1="goal"')
    labels: dict[str, list[str]] = {name: [] for name in names.values()}
    for line in lines:
        state, *keys = " ".join(line.cells).replace(":", " ", 1).split() or [""]
        if state not in states:
            raise _make_error(".lab", line, f"the model has no state {quote_text(state)}")
        for key in keys:
            if key not in names:
                raise _make_error(".lab", line, f"the label {quote_text(key)} is not declared")
            labels[names[key]].append(state)
    for state in labels.pop("init", ()):
        states[state]["start"] = True
    if not labels.get("deadlock"):
        labels.pop("deadlock", None)
    if labels:
        document["labels"] = labels


def _read_rewards(
    extension: str, text: str, indices_by_key: Mapping[tuple[str, ...], list[int]], state_count: int
) -> list[tuple[int, str]]:
    """Return the document index and the reward of each entry, whose key is in `indices_by_key`."""
    lines, width = split_lines(text), len(next(iter(indices_by_key), ("", "")))
    # The line of sizes starts with the number of states, which is not the index of a state.
    if lines and all(map(INDEX.fullmatch, sizes := lines[0].cells)):
        has_sizes = len(sizes) == width or ((sizes[0],) not in indices_by_key and width == 1)
        if has_sizes and list(map(int, (sizes[0], sizes[-1]))) != [state_count, len(lines) - 1]:
            cause = f"expected the sizes of {state_count:,} states and {len(lines) - 1:,} rewards"
            raise _make_error(extension, lines[0], cause)
        lines = lines[has_sizes:]
    rewards: dict[int, str] = {}
    for line in lines:
        *key, reward = line.cells
        if tuple(key) not in indices_by_key:
            subject = "a state" if width == 1 else "a transition"
            raise _make_error(extension, line, f"expected {subject} of the model, then its reward")
        try:
            read_number(reward)
        except NumberError as error:
            raise _make_error(extension, line, f"{quote_text(reward)} {error}") from None
        if indices_by_key[tuple(key)][0] in rewards:
            raise _make_error(extension, line, "this reward is given twice")
        rewards |= dict.fromkeys(indices_by_key[tuple(key)], reward)
    return list(rewards.items())


def _make_error(extension: str, line: Line | None, cause: str) -> ModelError:
    location = f", line {line.number}" if line else ""
    return make_file_error(f"In the {extension} file{location}: {cause}.")
