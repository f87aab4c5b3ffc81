"""A subscriber's stream of Server-Sent Events.

Under ASGI the stream is an async generator, so it occupies no thread. Under WSGI (`runserver`) it
blocks the connection's thread.
"""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator, Iterator
from functools import partial
from types import FrameType
from typing import Any

from django import db
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, StreamingHttpResponse

from mdpsite.classroom.broadcaster import BROADCASTER, Subscriber

# X-Accel-Buffering disables nginx's response buffering.
STREAM_HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
RETRY_FIELD = b"retry: 1000\n"


def build_stream_response(
    request: HttpRequest, room_id: str, *, is_counted: bool
) -> StreamingHttpResponse:
    stream_events = _stream_async if isinstance(request, ASGIRequest) else _stream_blocking
    events = stream_events(room_id, is_counted=is_counted)
    return StreamingHttpResponse(events, content_type="text/event-stream", headers=STREAM_HEADERS)


def start_broadcasting() -> None:
    """Notify subscribers on the running event loop, and close their streams on SIGINT or SIGTERM.

    Signals are needed because uvicorn sends lifespan.shutdown only after every request has ended.
    """
    loop = asyncio.get_running_loop()
    BROADCASTER.schedule_callback = loop.call_soon_threadsafe

    def handle_signal(previous_handler: Any, signal_number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(BROADCASTER.close_streams)
        previous_handler(signal_number, frame)

    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, partial(handle_signal, signal.getsignal(signal_number)))


async def stop_broadcasting() -> None:
    await asyncio.to_thread(BROADCASTER.presence_reporter.clear_counts)


async def _stream_async(room_id: str, *, is_counted: bool) -> AsyncIterator[bytes]:
    notification = asyncio.Event()
    subscriber = Subscriber(room_id, is_counted, notification.set)
    chunks = _generate_chunks(subscriber)
    with BROADCASTER.register_subscriber(subscriber):
        has_more = True
        while has_more and await notification.wait():
            notification.clear()
            chunk, has_more = next(chunks)
            yield chunk


def _stream_blocking(room_id: str, *, is_counted: bool) -> Iterator[bytes]:
    db.connection.close()
    notification = threading.Event()
    subscriber = Subscriber(room_id, is_counted, notification.set)
    chunks = _generate_chunks(subscriber)
    with BROADCASTER.register_subscriber(subscriber):
        has_more = True
        while has_more and notification.wait():
            notification.clear()
            chunk, has_more = next(chunks)
            yield chunk


def _generate_chunks(subscriber: Subscriber) -> Iterator[tuple[bytes, bool]]:
    """For each notification, yield the bytes to send and whether the stream continues."""
    prefix, sent_event = RETRY_FIELD, b""
    while True:
        has_more, event = not subscriber.is_done, subscriber.event
        yield (b"" if event is sent_event else prefix + event), has_more
        prefix, sent_event = b"", event
