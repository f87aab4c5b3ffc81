"""Error responses. Every layer's errors have the body `{"problems": [Diagnostic]}`."""

from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import JsonResponse
from rest_framework.exceptions import APIException, MethodNotAllowed

from solver.diagnostics import ErrorResponse, ModelError, make_diagnostic
from solver.limits import LARGER_MODELS_HINT
from solver.schema import get_http_status

IMPLICIT_METHODS = ("HEAD", "OPTIONS")


class ApiError(APIException):
    """An exception that a view converts to an error response with `status` and `code`."""

    def __init__(self, status: int, code: str, message: str, retry_after: int = 1) -> None:
        super().__init__(message, code)
        self.status_code = status
        self.retry_after = retry_after


def build_error_response(
    status: int, code: str, message: str, retry_after: int = 1
) -> JsonResponse:
    body: ErrorResponse = {"problems": [make_diagnostic(code, message)]}
    response = JsonResponse(body, status=status)
    if status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        response["Retry-After"] = retry_after
    return response


def handle_exception(error: Exception, context: dict[str, Any]) -> JsonResponse | None:
    """The REST framework's exception handler. An unknown exception propagates and is logged."""
    match error:
        case ModelError():
            return JsonResponse({"problems": error.problems}, status=get_http_status(error))
        case RequestDataTooBig():
            limit = f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20:.3g} MB"
            message = f"The request is over this server's limit of {limit}. {LARGER_MODELS_HINT}"
            return build_error_response(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too-large", message)
        case MethodNotAllowed():
            allowed_methods = " or ".join(
                m for m in context["view"].allowed_methods if m not in IMPLICIT_METHODS
            )
            message = f"This URL takes {allowed_methods}, not {context['request'].method}."
            return build_error_response(error.status_code, "wrong-method", message)
        case APIException():
            code = str(error.get_codes()).replace("_", "-")
            retry_after = error.retry_after if isinstance(error, ApiError) else 1
            return build_error_response(error.status_code, code, str(error.detail), retry_after)
    return None
