"""Reads numeric settings from the environment. An invalid value is reported with its variable."""

import math
import os
from contextlib import suppress
from typing import TypeVar

from django.core.exceptions import ImproperlyConfigured

from solver.limits import read_server_limits

Number = TypeVar("Number", int, float)


def read_number(name: str, number_type: type[Number], default: Number) -> Number:
    """Return the variable `name` as a `number_type`, or `default` if it is unset or empty."""
    if not (text := os.environ.get(name)):
        return default
    with suppress(ValueError):
        if 0 <= (value := number_type(text)) < math.inf:
            return value
    noun = "whole number" if number_type is int else "number"
    raise ImproperlyConfigured(f"{name} must be a {noun} of at least 0, not {text!r}.")


def read_solver_limits() -> dict[str, int]:
    try:
        return read_server_limits(os.environ)
    except ValueError as error:
        raise ImproperlyConfigured(str(error)) from None
