"""The ASGI application: Django, plus the lifespan of the worker pool and the event streams."""

import asyncio
import contextlib
import gc
import os
from typing import Any

import django
from django.db import connection
from django.urls import get_resolver

from solver.model.garbage_collection import pause_garbage_collection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mdpsite.settings")
with pause_garbage_collection():
    django.setup(set_prefix=False)

    # These imports require django.setup().
    from mdpsite.assignments.expiry import start_expiry_thread
    from mdpsite.classroom import streams
    from mdpsite.server.handler import Receive, Send, ThreadPoolHandler, start_request_threads
    from mdpsite.server.usage_counters import USAGE_COUNTERS
    from mdpsite.workers.parent_exit import exit_with_parent
    from mdpsite.workers.pool import POOL

    HANDLER = ThreadPoolHandler()
    # Import the views and freeze the heap, or each full collection would pause to scan all Django.
    get_resolver().check()
    gc.freeze()


async def application(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    if scope["type"] == "lifespan":
        await _handle_lifespan(receive, send)
        return
    # Shutdown cancels the open requests, which is not an error to log.
    with contextlib.suppress(asyncio.CancelledError):
        await HANDLER(scope, receive, send)


async def _handle_lifespan(receive: Receive, send: Send) -> None:
    await receive()
    # With --workers, this process is a child of uvicorn's supervisor.
    exit_with_parent()
    POOL.start_workers()
    start_request_threads()
    streams.start_broadcasting()
    start_expiry_thread()
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await streams.stop_broadcasting()
    POOL.stop_workers()
    await asyncio.to_thread(_flush_usage)
    await send({"type": "lifespan.shutdown.complete"})


def _flush_usage() -> None:
    USAGE_COUNTERS.flush_amounts()
    connection.close()
