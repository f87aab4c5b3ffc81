"""Converts a failure caused by an argument of the wrong type into a ModelError that names it."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache, wraps
from numbers import Integral, Real
from os import PathLike
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

from pydantic_core import SchemaValidator, ValidationError, core_schema

from solver.diagnostics import ModelError, make_diagnostic

Parameters = ParamSpec("Parameters")
ReturnValue = TypeVar("ReturnValue")

# By annotation: the accepted class, which admits NumPy scalars, and its name in a message.
ACCEPTED_TYPES: dict[Any, tuple[type, str]] = {
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "text"),
    Literal: (str, "text"),
    dict: (Mapping, "a dictionary"),
    Mapping: (Mapping, "a dictionary"),
    PathLike: (PathLike, "a path"),
    NoneType: (NoneType, "None"),
}


class ArgumentTypeError(ModelError):
    """An argument of a public function does not match its annotation."""


def report_type_errors(
    function: Callable[Parameters, ReturnValue],
) -> Callable[Parameters, ReturnValue]:
    """Decorate a public function so that a wrong argument type raises ModelError.

    Arguments are validated only after `function` fails, so duck typing works and a successful
    call pays for no validation. `pydantic.validate_call` would validate every call, and would
    traverse and copy containers.
    """

    @wraps(function)
    def call_function(*args: Parameters.args, **kwargs: Parameters.kwargs) -> ReturnValue:
        try:
            return function(*args, **kwargs)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            # An ArgumentTypeError from a nested call is restated for the outermost function.
            if isinstance(error, ArgumentTypeError) or not isinstance(error, ModelError):
                _validate_arguments(function, args, kwargs, cause=error)
            raise

    return call_function


def _validate_arguments(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any], cause: Exception
) -> None:
    arguments = dict(zip(inspect.signature(function).parameters, args, strict=False)) | kwargs
    try:
        _build_validator(function).validate_python(arguments)
    except ValidationError as error:
        raise ArgumentTypeError(
            make_diagnostic(
                "bad-argument",
                f"In {function.__name__}(), {details['loc'][0]} must be {details['msg']}, "
                f"not {type(details['input']).__name__}.",
            )
            for details in error.errors()
        ) from cause


@cache
def _build_validator(function: Callable[..., Any]) -> SchemaValidator:
    """Build a pydantic validator that checks each argument's class, and not its contents."""
    fields = {}
    for name, parameter in inspect.signature(function).parameters.items():
        descriptions = _get_accepted_types(parameter.annotation)
        schema = core_schema.custom_error_schema(
            core_schema.is_instance_schema(tuple(descriptions), cls_repr=name),
            "argument_type",
            custom_error_message=" or ".join(descriptions.values()),
        )
        fields[name] = core_schema.typed_dict_field(schema, required=False)
    return SchemaValidator(core_schema.typed_dict_schema(fields))


def _get_accepted_types(annotation: Any) -> dict[type, str]:
    """Return the classes that satisfy `annotation`, each with its name in a message."""
    origin = get_origin(annotation) or annotation
    if origin in (Union, UnionType):
        members = map(_get_accepted_types, get_args(annotation))
        return {cls: description for member in members for cls, description in member.items()}
    if origin in ACCEPTED_TYPES:
        return dict([ACCEPTED_TYPES[origin]])
    # A TypedDict is a class, but does not support isinstance.
    is_class = isinstance(origin, type) and not issubclass(origin, dict)
    if is_class and origin.__module__.startswith("solver."):
        return {origin: f"of type {origin.__name__}"}
    return {object: "anything"}
