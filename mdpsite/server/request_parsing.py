"""Extracts the bearer key and parses the body of a write request."""

from collections.abc import Callable
from http import HTTPStatus
from typing import TypeVar

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from mdpsite.server.keys import CLIENT_KEY_PATTERN, TOKEN_LENGTH
from mdpsite.workers.pool import POOL
from solver.api.errors import ApiError
from solver.document.validation import parse_json, validate_schema
from solver.priority import Priority

Parsed = TypeVar("Parsed")

# Validating this many bytes takes about 1 ms, less than queueing for a worker.
MAX_INLINE_BODY_BYTES = 32_000
# The errors of any operation that requires a key.
KEY_ERROR_STATUSES = (401, 403, 404, 503)
NEW_KEY_HEADER = "New-Edit-Key"
NEW_KEY_PARAMETER = OpenApiParameter(
    NEW_KEY_HEADER,
    location=OpenApiParameter.HEADER,
    pattern=CLIENT_KEY_PATTERN.pattern,
    description="A random key to use. With it, the request can safely be repeated.",
)


def get_bearer_key(request: Request, key_description: str) -> str:
    match request.headers.get("Authorization", "").split():
        case [scheme, key] if scheme.lower() == "bearer":
            return key
    message = f"This needs {key_description}, in the header “Authorization: Bearer KEY”."
    raise ApiError(HTTPStatus.UNAUTHORIZED, "no-key", message)


def get_new_key(request: Request) -> str | None:
    """Return the replacement edit key that the client has chosen, if any."""
    key = request.headers.get(NEW_KEY_HEADER)
    if key is None or CLIENT_KEY_PATTERN.fullmatch(key):
        return key
    message = f"{NEW_KEY_HEADER} must be {TOKEN_LENGTH} to 64 random ASCII letters and digits."
    raise ApiError(HTTPStatus.BAD_REQUEST, "bad-key", message)


def parse_small_body(
    schema: type[Parsed], request: Request, max_bytes: int = MAX_INLINE_BODY_BYTES
) -> Parsed:
    """Validate the body in the web process, where a large one would delay every event stream."""
    if len(request.body) > max_bytes:
        message = f"The body of this request may take at most {max_bytes:,} bytes."
        raise ApiError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too-large", message)
    return validate_schema(schema, parse_json(request.body))


def parse_body(parse: Callable[[bytes], Parsed], request: Request) -> Parsed:
    """Apply `parse` to the body, in a worker if it is large. `parse` must not import Django."""
    if len(request.body) <= MAX_INLINE_BODY_BYTES:
        return parse(request.body)
    # Cap the priority at VIEW: a large save is fast, and must not queue behind large solves.
    return POOL.run_job(
        min(Priority.EDIT.adjust_for_size(request.body), Priority.VIEW), parse, request.body
    )
