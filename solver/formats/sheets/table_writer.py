"""Writes a model as one table: state rows if needed, then a row for each transition."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import get_args

from flint import fmpq

from solver.document.literals import find_literal_names
from solver.document.numbers import format_number, read_number
from solver.formats.expressions import ModelTerms, Term, format_parameters
from solver.formats.results import ExportResult
from solver.formats.serialization import note_omitted_sections
from solver.formats.sheets.escaping import escape_cell
from solver.formats.sheets.names import find_similar_actions, infer_state_order
from solver.formats.sheets.number_cells import DATE
from solver.formats.sheets.vocabulary import TRANSITION_FIELDS, Field, get_role
from solver.formats.similar_names import find_similar_states
from solver.model.model import Model

Row = dict[Field, str]

SUPPORTED_KEYS = ("title", "description", "policy", "parameters")
MAX_FRACTION_LENGTH = 24
# The csv module quotes only its delimiter; a parser could mistake the others for the separator.
NEEDS_QUOTES = re.compile(r'[,;|"]')


def write_csv(model: Model) -> ExportResult:
    return _write_table(model, ",")


def write_tsv(model: Model) -> ExportResult:
    return _write_table(model, "\t")


def _write_table(model: Model, separator: str) -> ExportResult:
    terms = ModelTerms(model)
    rows = [*_build_state_rows(model, terms), *_build_transition_rows(model, terms)]
    rows[0] |= _build_setting_cells(model, terms)
    used_fields = {field for row in rows for field, cell in row.items() if cell}
    header = [
        field for field in get_args(Field) if field in used_fields or field in TRANSITION_FIELDS
    ]
    cells = [[_quote_cell(row.get(field, "")) for field in header] for row in rows]
    lines = [separator.join(header), *map(separator.join, cells)]
    text = "\r\n".join(lines) + "\r\n"
    notes = note_omitted_sections(model, SUPPORTED_KEYS)
    # Excel detects UTF-8 only by a byte-order mark.
    return ExportResult(text.encode("ascii" if text.isascii() else "utf-8-sig"), notes)


def _build_state_rows(model: Model, terms: ModelTerms) -> list[Row]:
    """Return a row per state, or none if the transitions imply the states and their order."""
    states = model.listed_document["states"]
    has_default_states = not any(
        state.get(key) for state in states for key in ("reward", "terminal", "start")
    )
    if has_default_states and _has_implicit_states(model):
        return []
    start_cells = {state: _format_start_cell(term) for state, term in terms.get_start().items()}
    return [
        {
            "from": escape_cell(state["name"]),
            "state reward": _format_numeric_cell(terms.get_term(state.get("reward", 0))),
            "terminal": "yes" if state.get("terminal") else "no",
            "is start": start_cells.get(state["name"], ""),
        }
        for state in states
    ]


def _has_implicit_states(model: Model) -> bool:
    """Return True if the transitions alone give the states in order, with no question on names."""
    transitions = model.listed_document["transitions"]
    sources, targets = [row["from"] for row in transitions], [row["to"] for row in transitions]
    return (
        infer_state_order(list(zip(sources, targets, strict=True))) == list(model.states)
        and not find_similar_states(sources, targets)
        and not find_similar_actions((row["from"], row.get("action", "")) for row in transitions)
        and not any(get_role(name) == "from" for name in set(sources) - set(targets))
    )


def _build_transition_rows(model: Model, terms: ModelTerms) -> Iterator[Row]:
    document = model.listed_document
    weights = {state: terms.get_weights(state) for state in document.get("policy", {})}
    for transition, (_, probability, reward) in zip(
        document["transitions"], terms.iter_transitions(), strict=True
    ):
        state, action = transition["from"], transition.get("action", "")
        row: Row = {
            "from": escape_cell(state),
            "action": escape_cell(action),
            "to": escape_cell(transition["to"]),
            "probability": _format_numeric_cell(probability),
            "reward": _format_numeric_cell(reward),
        }
        if state in weights:
            row["policy"] = _format_numeric_cell(weights[state][action])
        yield row


def _build_setting_cells(model: Model, terms: ModelTerms) -> Row:
    return {
        "discount": _format_numeric_cell(terms.get_term(model.document["discount"])),
        "objective": "min" if model.objective == "min" else "",
        "model title": escape_cell(model.title),
        "model description": escape_cell(model.document.get("description", "")),
        "model parameters": escape_cell(format_parameters(model)),
    }


def _format_start_cell(term: Term) -> str:
    # A bare name, such as x or n, would be read as yes or no.
    is_name = isinstance(term, str) and term.isalpha()
    return "yes" if term is None else _format_numeric_cell(f"({term})" if is_name else term)


def _format_numeric_cell(value: Term) -> str:
    """Format `value` as a decimal if that round-trips, because a spreadsheet makes 1/3 a date."""
    if not isinstance(value, fmpq):
        is_date = value and DATE.fullmatch(value) and not find_literal_names(value)
        return escape_cell(f"({value})" if is_date else value or "")
    text = format_number(value)
    if "/" not in text:
        return text
    decimal = repr(float(value))
    is_exact = read_number(decimal).value == value
    return decimal if is_exact or len(text) > MAX_FRACTION_LENGTH else escape_cell(text)


@lru_cache(maxsize=4096)
def _quote_cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text
