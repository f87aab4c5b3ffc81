"""Replaces the values of a document's parameters."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import TypeAlias
from unicodedata import normalize

from flint import fmpq

from solver.diagnostics import Diagnostic, ModelError, format_list, make_diagnostic, quote_text
from solver.document.expressions.tree import MAX_EXPRESSION_LENGTH
from solver.document.literals import find_prism_constants, find_used_names
from solver.document.schema import Document

ParameterValue: TypeAlias = float | str | Fraction

BOOLEANS = {"false": 0, "true": 1}


def override_parameters(document: Document, values: Mapping[str, ParameterValue]) -> Document:
    """Return a copy of `document` in which each parameter in `values` has that value.

    A name that the document uses without declaring it becomes a parameter. Ranges are unchanged,
    and a value may lie outside its range.

    Raises:
        ModelError: The document neither declares nor uses a name, or a value is not a number.
    """
    if not values:
        return document
    parameters = dict(document.get("parameters", {}))
    names = list(parameters)
    if not values.keys() <= parameters.keys():
        names += find_used_names(document)
    # Python normalises keyword arguments, so that ϵ arrives as ε.
    spellings = {normalize("NFKC", name): name for name in names} | {name: name for name in names}
    if unknown_names := [name for name in values if name not in spellings]:
        raise ModelError(make_unknown_parameter_problem(document, name) for name in unknown_names)
    for key, value in values.items():
        name = spellings[key]
        # A Boolean constant of a PRISM model is a parameter of 0 or 1.
        is_word = "prism" in document and isinstance(value, str | bool)
        literal = _to_literal(name, BOOLEANS.get(str(value).lower(), value) if is_word else value)
        parameters[name] = parameters.get(name, {"value": 0}) | {"value": literal}
    return {**document, "parameters": parameters}


def make_unknown_parameter_problem(document: Document, name: str) -> Diagnostic:
    names = list(dict.fromkeys([*document.get("parameters", {}), *find_prism_constants(document)]))
    hint = f"It has {format_list(names)}." if names else "It has no parameters."
    message = f"The model has no parameter {quote_text(name)}. {hint}"
    return make_diagnostic("unknown-parameter", message, path=["parameters", str(name)])


def _to_literal(name: str, value: object) -> float | str:
    if (
        isinstance(value, Rational)
        and max(abs(int(value.numerator)), int(value.denominator)) >= 10**MAX_EXPRESSION_LENGTH
    ):
        raise _make_value_error(name, f"is longer than {MAX_EXPRESSION_LENGTH} characters")
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    if isinstance(value, str | Decimal | fmpq | Rational) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, Real) and not isinstance(value, bool):
        return float(value)
    raise _make_value_error(name, f"must be a number or text, not {type(value).__name__}")


def _make_value_error(name: str, predicate: str) -> ModelError:
    message = f"The value of {name} {predicate}."
    return ModelError([make_diagnostic("bad-number", message, path=["parameters", name, "value"])])
