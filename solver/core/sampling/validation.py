"""Validation of integer options, such as `episodes` and `seed`."""

import numpy as np

from solver.diagnostics import Diagnostic, ModelError, make_diagnostic, quote_text


def find_integer_errors(key: str, number: object, minimum: int) -> list[Diagnostic]:
    """Return a diagnostic at the path `key` unless `number` is an integer ≥ `minimum`."""
    if isinstance(number, int | np.integer) and number >= minimum:
        return []
    message = f"“{key}” must be a whole number, {minimum} or more, not {quote_text(number)}."
    return [make_diagnostic("bad-setting", message, path=[key])]


def check_integer(key: str, number: object, minimum: int) -> None:
    if problems := find_integer_errors(key, number, minimum):
        raise ModelError(problems)
