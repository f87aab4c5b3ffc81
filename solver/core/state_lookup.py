"""Finds a state that an argument or a request names."""

from solver.diagnostics import Diagnostic, DocumentPath, ModelError, make_diagnostic, quote_text
from solver.model.model import Model


def find_state_index(model: Model, name: str, path: DocumentPath) -> int:
    """Return the index of the state `name`, or raise a ModelError at `path`."""
    if name not in model.states:
        raise ModelError([make_unknown_state_problem(name, path)])
    return model.states.index(name)


def make_unknown_state_problem(name: str, path: DocumentPath) -> Diagnostic:
    return make_diagnostic("unknown-state", f"There is no state {quote_text(name)}.", path=path)
