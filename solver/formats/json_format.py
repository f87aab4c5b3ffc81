"""The native format: the document as JSON."""

import ast
import json
import re
import warnings
from typing import Any

from solver.diagnostics import ModelError
from solver.document.paths import get_entry
from solver.document.validation import parse_json, validate_document
from solver.formats.decoding import decode_text
from solver.formats.foreign_json import parse_foreign_json
from solver.formats.normalization import unwrap_numpy_scalars
from solver.formats.prism.jani import reject_jani
from solver.formats.results import NO_DISCOUNT, ExportResult, ParseResult
from solver.formats.sheets.nested_lists import is_nested_list, parse_nested_lists
from solver.model.model import Model

# A Markdown code fence, as around JSON copied from a chat or a README.
CODE_FENCE = re.compile(r"^```.*", re.MULTILINE)
ASSIGNMENT = re.compile(r"\A\s*\w+ *=")
# Python's parser needs about a hundred times the memory of its input.
MAX_LITERAL_LENGTH = 1_000_000
_encode_compact = json.JSONEncoder(ensure_ascii=False).encode


def parse_json_file(data: bytes) -> ParseResult:
    """Parse a document, bracketed matrices, or a structure of `foreign_json`."""
    text = decode_text(data)
    if is_nested_list(text):
        return parse_nested_lists(text)
    content = _parse_literal(CODE_FENCE.sub("", text) if "```" in text else text)
    if get_entry(content, ["jani-version"]) is not None:
        reject_jani(data)
    if not _is_document(content):
        return parse_foreign_json(content)
    content.setdefault("discount", NO_DISCOUNT)
    try:
        return ParseResult(validate_document(content))
    except ModelError:
        # Validation reports a misspelt key together with the model's other problems.
        Model.from_document({**content, "discount": content["discount"] or 0})
        raise


def _parse_literal(text: str) -> Any:
    """Parse JSON, or a dictionary as Python prints it. Nothing in `text` is executed."""
    try:
        return parse_json(text)
    except ModelError as json_error:
        if len(text) > MAX_LITERAL_LENGTH or '"format"' in text:
            raise
        source = unwrap_numpy_scalars(ASSIGNMENT.sub("", text))
        try:
            # The round trip converts keys to strings and tuples to lists.
            with warnings.catch_warnings(action="ignore"):
                return parse_json(json.dumps(ast.literal_eval(source.strip())))
        except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            raise json_error from None


def _is_document(data: Any) -> bool:
    """Return True if `data` is meant as our document, even with a mistake in `format`."""
    if not isinstance(data, dict):
        return False
    state, transition = (get_entry(data, [key, 0]) for key in ("states", "transitions"))
    has_our_rows = (
        get_entry(state, ["name"]) is not None and get_entry(transition, ["from"]) is not None
    )
    return (
        data.get("format") == "mdp"
        or has_our_rows
        or data.keys() >= {"version", "states", "transitions"}
    )


def write_json(model: Model) -> ExportResult:
    """Write one state or transition per line, so that the file is easy to read and diff."""
    members = [
        f"  {_encode_compact(key)}: {_format_member(value)}"
        for key, value in model.document.items()
    ]
    return ExportResult(("{\n" + ",\n".join(members) + "\n}\n").encode())


def _format_member(value: Any) -> str:
    if value and isinstance(value, list):
        return "[\n" + ",\n".join(f"    {_encode_compact(row)}" for row in value) + "\n  ]"
    return _encode_compact(value)
