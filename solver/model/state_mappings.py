"""Reads an algorithm's per-state inputs, such as final rewards or features.

Only the algorithm that needs an input reads it, so an invalid one does not affect `solve`.
"""

from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from solver.diagnostics import ModelError, format_list, make_diagnostic, quote_text
from solver.document.reader import DocumentReader
from solver.model.model import Model
from solver.model.sparse_matrix import Numbers, to_fractions, zeros_like

Entry = TypeVar("Entry")


def read_state_entries(
    model: Model,
    reader: DocumentReader,
    mapping: Mapping[str, Entry],
    path: list[str],
    default: Entry,
) -> list[Entry]:
    """Return the entry of `mapping` for each state. Record a problem for any unknown state."""
    states = set(model.states)
    if unknown_states := [name for name in mapping if name not in states]:
        names = format_list([quote_text(name) for name in unknown_states])
        message = f"“{'.'.join(path)}” lists {names}, but “states” does not."
        reader.problems.append(make_diagnostic("unknown-state", message, unknown_states, path))
    return [mapping.get(state, default) for state in model.states]


def read_state_numbers(
    model: Model, reader: DocumentReader, mapping: Mapping[str, float | str], path: list[str]
) -> Numbers:
    """Return a fraction for each state, or floats if one is irrational. The default is 0."""
    literals = model.by_state(read_state_entries(model, reader, mapping, path, 0))
    numbers = [reader.read_number(entry, *path, state) for state, entry in literals.items()]
    is_exact = all(number.is_exact for number in numbers)
    return np.array([number.value for number in numbers], dtype=object if is_exact else float)


def read_initial_values(model: Model, mapping: Mapping[str, float | str], key: str) -> Numbers:
    """Read `mapping`, the request field `key`, in the model's number type, or raise ModelError."""
    if not mapping:
        return zeros_like(model.mdp.rewards, model.mdp.state_count)
    reader = DocumentReader(model.document)
    # One field sets the value of every state, so an invalid shared literal is reported only once.
    for literal, state_count in Counter(mapping.values()).items():
        if state_count > 1:
            reader.read_number(literal, key)
    if reader.problems:
        raise ModelError(reader.problems)
    values = read_state_numbers(model, reader, mapping, [key])
    if reader.problems:
        raise ModelError(reader.problems)
    if not model.mdp.exact:
        return values.astype(float)
    return values if values.dtype == object else to_fractions(values)
