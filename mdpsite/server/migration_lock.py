"""A lock that lets one process at a time migrate a database. It is released if the process dies."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from django.db.backends.base.base import BaseDatabaseWrapper
from filelock import FileLock

ADVISORY_LOCK_ID = int.from_bytes(b"MDPboard")


@contextmanager
def lock_migrations(connection: BaseDatabaseWrapper) -> Iterator[None]:
    """Wait for, and hold, the migration lock of the database of `connection`."""
    with ExitStack() as exit_stack:
        if connection.vendor == "postgresql":
            cursor = exit_stack.enter_context(connection.cursor())
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK_ID])
            exit_stack.callback(cursor.execute, "SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK_ID])
        else:
            # Lock before connecting, because the switch to WAL mode also races. If the directory
            # is not writable, nothing can migrate, and SQLite reports that more clearly.
            with suppress(OSError):
                exit_stack.enter_context(FileLock(f"{connection.settings_dict['NAME']}.lock"))
        yield
