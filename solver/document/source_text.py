"""What the generators from source text share: reading their inputs, and locating errors."""

import re
from bisect import bisect_right
from collections.abc import Callable
from typing import TypeVar

from solver.diagnostics import ModelError, Span, make_diagnostic
from solver.document.parameters import ParameterScope
from solver.document.reader import DocumentReader
from solver.document.schema import Document

Program = TypeVar("Program")


class LineIndex:
    """Converts character offsets in `text` to lines and columns."""

    def __init__(self, text: str) -> None:
        self._offsets = [0, *(match.end() for match in re.finditer("\n", text))]

    def get_span(self, start: int, end: int) -> Span:
        line, end_line = (bisect_right(self._offsets, offset) for offset in (start, end))
        return {
            "line": line,
            "column": start - self._offsets[line - 1] + 1,
            "end_line": end_line,
            "end_column": end - self._offsets[end_line - 1] + 1,
        }


def read_program_and_parameters(
    document: Document, key: str, read_program: Callable[[], Program]
) -> tuple[Program, ParameterScope]:
    """Return `read_program()`, which reads the text under `key`, and the parameters of `document`.

    Raises:
        ModelError: The text or the parameters are invalid, or `document` also lists rows.
    """
    reader = DocumentReader(document)
    reader.check_parameters()
    if document["states"] or document["transitions"]:
        message = (
            f"A model with “{key}” must have empty “states” and “transitions”. Empty them, or "
            f"remove “{key}”."
        )
        reader.problems.append(make_diagnostic(f"bad-{key}", message, path=[key]))
    try:
        program = read_program()
    except ModelError as error:
        raise type(error)([*reader.problems, *error.problems]) from None
    if reader.problems:
        raise ModelError(reader.problems)
    return program, reader.scope
