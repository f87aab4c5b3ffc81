"""Notifies a request's thread that its client has disconnected."""

from concurrent.futures import Future
from contextvars import ContextVar
from http import HTTPStatus

from solver.api.errors import ApiError

_disconnect_future: ContextVar[Future[None]] = ContextVar("disconnect_future")


class ClientDisconnectedError(ApiError):
    def __init__(self) -> None:
        super().__init__(HTTPStatus.REQUEST_TIMEOUT, "abandoned", "The client has disconnected.")


def set_disconnect_future(future: Future[None]) -> None:
    """Register `future`, which completes when the current request's client disconnects."""
    _disconnect_future.set(future)


def get_disconnect_future() -> Future[None]:
    """Return the current request's disconnect future. Under WSGI it never completes."""
    return _disconnect_future.get(Future())
