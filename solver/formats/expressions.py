"""Expressions and parameters in the formats that keep them: tables and DOT."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from flint import fmpq

from solver.diagnostics import ModelError
from solver.document.expressions.typesetting import format_source
from solver.document.literals import is_plain_number, iter_text_literals, parse_text
from solver.document.parameters import ParameterScope
from solver.document.reader import DocumentReader
from solver.document.validation import parse_json, validate_document
from solver.formats.results import create_document
from solver.formats.syntax_errors import make_file_error
from solver.generators import has_source_text
from solver.model.graph import get_nonuniform_start
from solver.model.model import Model

# A number, the text of an expression, or None for a probability that takes the remainder.
Term = fmpq | str | None


class TransitionTerms(NamedTuple):
    target: str
    probability: Term
    reward: Term


class ModelTerms:
    """The numbers of `model` for export.

    Expressions stay as they are written, and so does the rest of a distribution that has one. All
    other numbers are the normalised values in use.
    """

    def __init__(self, model: Model) -> None:
        self._model, self._document = model, model.listed_document
        self._reader = DocumentReader(self._document)

    def get_term(self, literal: float | str | None) -> Term:
        if literal is None:
            return None
        if not _is_expression(literal):
            return self._reader.read_number(literal).value
        # The meaning of a comma can depend on numbers that the file writes differently.
        text = str(literal).strip()
        is_portable = "," not in text and text.isprintable()
        return text if is_portable else format_source(parse_text(text, self._reader.comma))

    def iter_transitions(self) -> Iterator[TransitionTerms]:
        """Yield the terms of each of the document's transitions."""
        rows = self._document["transitions"]
        symbolic_literals = set(filter(_is_expression, {row.get("probability") for row in rows}))
        symbolic_pairs = {
            (row["from"], row.get("action", ""))
            for row in rows
            if row.get("probability") in symbolic_literals
        }
        for row, probability in zip(rows, self._model.graph.graph["probabilities"], strict=True):
            is_symbolic = (row["from"], row.get("action", "")) in symbolic_pairs
            term = self.get_term(row.get("probability")) if is_symbolic else probability
            yield TransitionTerms(row["to"], term, self.get_term(row.get("reward", 0)))

    def group_transitions(self) -> dict[tuple[str, str], list[TransitionTerms]]:
        """Return the transitions by state and action."""
        groups = defaultdict(list)
        for row, terms in zip(self._document["transitions"], self.iter_transitions(), strict=True):
            groups[row["from"], row.get("action", "")].append(terms)
        return groups

    def get_weights(self, state: str) -> dict[str, Term]:
        """Return the policy's weight on each action of `state`."""
        edges, literals = self._model.graph[state], self._document.get("policy", {}).get(state, {})
        if _has_expression(list(literals.values())):
            return {action: self.get_term(literals.get(action, 0)) for _, action in edges}
        return {action: edge["weight"] for (_, action), edge in edges.items()}

    def get_start(self) -> dict[str, Term]:
        """Return each start state's probability, or None for an equal share of the remainder."""
        marks = {
            state["name"]: mark
            for state in self._document["states"]
            if (mark := state.get("start"))
        }
        if _has_expression(list(marks.values())):
            return {
                name: None if mark is True else self.get_term(mark) for name, mark in marks.items()
            }
        graph = self._model.graph
        return {**dict.fromkeys(graph.graph["start_probabilities"]), **get_nonuniform_start(graph)}


def format_parameters(model: Model) -> str:
    """Return the model's `parameters` as one line of JSON, or "" if it has none."""
    parameters = model.document.get("parameters", {})
    if has_source_text(model.document):
        # Generated transitions are numbers, so a parameter of the text alone would have no effect.
        literals = iter_text_literals(model.document)
        texts = [text for path, text in literals if path[0] != "parameters"]
        used_names = ParameterScope(parameters).find_used_parameters(texts)
        parameters = {name: entry for name, entry in parameters.items() if name in used_names}
    return json.dumps(parameters, ensure_ascii=False) if parameters else ""


def parse_parameters(text: str) -> Any:
    """Invert `format_parameters`, or raise ModelError."""
    try:
        document = {**create_document([], []), "parameters": parse_json(text)}
        return validate_document(document)["parameters"]
    except ModelError as error:
        message = (
            f'Write the parameters like {{"p": {{"value": 0.5}}}}. {error.problems[0]["message"]}'
        )
        raise make_file_error(message) from None


def _is_expression(literal: float | str | None) -> bool:
    return isinstance(literal, str) and not is_plain_number(literal)


def _has_expression(literals: Sequence[float | str]) -> bool:
    return any(map(_is_expression, literals))
