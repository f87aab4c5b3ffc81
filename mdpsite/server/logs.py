"""Request logging and log filters. They suppress duplicates, and omit diagram ids and keys."""

import logging
import time
from collections import Counter

from django.http import HttpRequest, HttpResponseBase

from mdpsite.server.headers import GetResponse

logger = logging.getLogger(__name__)

REPEAT_INTERVAL_SECONDS = 60
MAX_TRACKED_MESSAGES = 1000


class DuplicateFilter(logging.Filter):
    """Passes an identical warning or error once a minute, with the number suppressed."""

    def __init__(self) -> None:
        super().__init__()
        self._last_logged_at: dict[str, float] = {}
        self._suppressed_counts: Counter[str] = Counter()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING or record.exc_info:
            return True
        message = record.getMessage()
        if record.created - self._last_logged_at.get(message, 0) < REPEAT_INTERVAL_SECONDS:
            self._suppressed_counts[message] += 1
            return False
        if len(self._last_logged_at) >= MAX_TRACKED_MESSAGES:
            self._last_logged_at.clear()
        self._last_logged_at[message] = record.created
        if count := self._suppressed_counts.pop(message, 0):
            record.msg, record.args = f"{message} ({count:,} more since the last such line)", ()
        return True


def filter_request_record(record: logging.LogRecord) -> bool:
    """Keep only records with an exception, and replace the path, which can hold a diagram id."""
    if record.exc_info and (request := getattr(record, "request", None)):
        record.msg, record.args = "Unhandled exception in %s", (_format_route(request),)
    return bool(record.exc_info)


def request_log_middleware(get_response: GetResponse) -> GetResponse:
    def log_request(request: HttpRequest) -> HttpResponseBase:
        start_time = time.perf_counter()
        response = get_response(request)
        milliseconds = 1000 * (time.perf_counter() - start_time)
        logger.info("%s %d %.0f ms", _format_route(request), response.status_code, milliseconds)
        return response

    return log_request


def _format_route(request: HttpRequest) -> str:
    route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
    return f"{request.method} {route}"
