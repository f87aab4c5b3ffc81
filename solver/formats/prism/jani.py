"""Rejects JANI, the JSON format in which PRISM models are also distributed."""

from typing import NoReturn

from solver.diagnostics import ModelError, make_diagnostic


def reject_jani(_data: bytes) -> NoReturn:
    message = "JANI is not supported. Use the model's source in the PRISM language."
    raise ModelError([make_diagnostic("unsupported", message)])
