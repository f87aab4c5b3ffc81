"""Django's error handlers: a JSON error response under /api/, and an HTML page elsewhere."""

import logging
from http import HTTPStatus

from django import db
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import is_valid_path
from django.utils.deprecation import MiddlewareMixin

from solver.api.errors import build_error_response
from solver.diagnostics import quote_text

logger = logging.getLogger(__name__)


def handle_bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:  # noqa: ARG001
    message = "The request is malformed, or its Host header is not in MDPBOARD_HOSTS."
    return _render_error(request, HTTPStatus.BAD_REQUEST, "bad-request", message)


def handle_not_found(request: HttpRequest, exception: Exception) -> HttpResponse:  # noqa: ARG001
    message = f"There is nothing at {quote_text(request.path)}."
    for candidate_path in (f"{request.path}/", request.path.rstrip("/")):
        if is_valid_path(candidate_path):
            message += f" Did you mean {quote_text(candidate_path)}?"
    return _render_error(request, HTTPStatus.NOT_FOUND, "not-found", message)


def handle_server_error(request: HttpRequest) -> HttpResponse:
    message = "An internal server error occurred. The server's log has the details."
    return _render_error(request, HTTPStatus.INTERNAL_SERVER_ERROR, "server-fault", message)


class DatabaseErrorMiddleware(MiddlewareMixin):
    """Responds with 503 when the database is unreachable, corrupt or full."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        # IntegrityError and DataError indicate bugs, so they propagate and log a traceback.
        if not isinstance(error, db.Error) or isinstance(error, db.IntegrityError | db.DataError):
            return None
        logger.error("The database failed: %s", error)
        message = (
            "The server cannot use its database: it may be down, or its disk may be full. "
            "If this goes on, tell the server's administrator."
        )
        return _render_error(
            request, HTTPStatus.SERVICE_UNAVAILABLE, "database-unavailable", message
        )


def _render_error(
    request: HttpRequest, status: HTTPStatus, code: str, message: str
) -> HttpResponse:
    if request.path.startswith("/api/"):
        return build_error_response(status, code, message)
    return render_error_page(request, status, status.phrase, message)


def render_error_page(request: HttpRequest, status: int, title: str, message: str) -> HttpResponse:
    return render(request, "error.html", {"title": title, "message": message}, status=status)
