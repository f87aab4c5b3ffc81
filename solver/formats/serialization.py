"""Building blocks of the writers: exact outcomes, number literals, and notes on lost data."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from flint import fmpq

from solver import limits
from solver.diagnostics import Diagnostic, format_list, make_diagnostic
from solver.document.numbers import MAX_SIMPLE_DENOMINATOR, format_number
from solver.generators import GENERATORS
from solver.model.model import Model

SECTION_LABELS = {
    "title": "the title",
    "description": "the description",
    "policy": "the policy",
    "labels": "the labels",
    "parameters": "the parameters (their values are used)",
    **{key: generator.label for key, generator in GENERATORS.items()},
    "horizon": "the horizon",
    "fitting": "the features for fitting",
    "episodes": "the recorded episodes",
    "exercise": "the exercise",
    "layout": "the layout",
}


class Outcome(NamedTuple):
    target: str
    probability: fmpq
    reward: fmpq


def iter_actions(model: Model, state: str) -> Iterator[tuple[str, list[Outcome]]]:
    """Yield each action of `state` with its outcomes, excluding those of probability 0."""
    graph = model.graph
    for pair in graph[state]:
        edges = graph[pair].items()
        yield (
            pair[1],
            [Outcome(target, *outcome) for target, edge in edges for outcome in edge["outcomes"]],
        )


def format_literal(value: fmpq) -> str:
    """Format `value` as a Python expression: a decimal, a simple fraction or the nearest float."""
    return format_number(value) if value.q <= MAX_SIMPLE_DENOMINATOR else repr(float(value))


def note_omitted_sections(model: Model, supported_keys: Collection[str]) -> list[Diagnostic]:
    """Return a note that lists the document's sections outside `supported_keys`, if any."""
    omitted_labels = [
        label
        for key, label in SECTION_LABELS.items()
        if key not in supported_keys and model.document.get(key)
    ]
    return (
        [make_diagnostic("left-out", f"The format cannot represent {format_list(omitted_labels)}.")]
        if omitted_labels
        else []
    )


def note_excess_length(text: str) -> list[Diagnostic]:
    """Return a note if `text` exceeds the size limit for import."""
    max_length = limits.TEXT_CHARACTERS.most
    message = (
        f"This file cannot be read back here: the format's limit is {max_length:,} characters."
    )
    return [make_diagnostic("past-limit", message)] if len(text) > max_length else []
