"""Keeps a burst of requests from starving on SQLite's lock, or exhausting PostgreSQL's pool."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import connection, transaction

WRITE_QUEUE_TIMEOUT_SECONDS = 30

_sqlite_write_lock = threading.RLock()


@contextmanager
def open_write_transaction() -> Iterator[None]:
    """Run the block in a transaction. On SQLite, first queue on a mutex of this process.

    SQLite's writers poll for its lock with a growing delay, so in a burst those that have waited
    longest starve and fail with "database is locked". After the timeout, SQLite does the waiting.
    """
    with ExitStack() as exit_stack:
        if connection.vendor == "sqlite":
            connection.ensure_connection()
            if _sqlite_write_lock.acquire(timeout=WRITE_QUEUE_TIMEOUT_SECONDS):
                exit_stack.callback(_sqlite_write_lock.release)
        with transaction.atomic():
            yield


def release_pooled_connection() -> None:
    """Return a PostgreSQL connection to its small pool, before a wait outside any transaction."""
    if connection.vendor == "postgresql":
        connection.close()
