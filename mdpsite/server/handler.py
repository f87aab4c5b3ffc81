"""An ASGI handler that runs all of Django's middleware and the view in one call to a thread pool.

Django's ASGIHandler starts a thread for each request, and switches to it for every middleware and
signal. That about doubles the CPU time of a request (docs/performance.md), and it keeps the thread
for as long as an event stream is open. Responses are still encoded by Django's `send_response`.

Differences from ASGIHandler:

- A response that is already in memory is closed, which sends `request_finished`, before it is sent.
- A disconnect does not cancel an async view. Views can wait on `get_disconnect_future()`.
- A synchronous iterator is streamed instead of buffered, except for a FileResponse.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from typing import IO, Any

from asgiref.sync import sync_to_async
from django import db
from django.conf import settings
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse
from django.urls import set_script_prefix

from mdpsite.workers.client_disconnect import set_disconnect_future
from solver.priority import Priority

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# A request occupies a thread while it is queued for a worker.
REQUEST_EXECUTOR = ThreadPoolExecutor(len(Priority) * settings.SOLVER_QUEUE_SIZE + 100, "request")


def start_request_threads() -> None:
    """Start a thread for each request of a full queue, in the background. Others start on demand.

    `Thread.start` waits until the new thread has run. Under load that takes tens of milliseconds,
    so starting a thread for each student of a class would block the event loop for seconds.
    """

    def submit_blocking_tasks() -> None:
        all_started = threading.Event()
        # The process may be exiting, or at its limit of threads.
        with suppress(RuntimeError):
            for _ in range(settings.SOLVER_QUEUE_SIZE):
                REQUEST_EXECUTOR.submit(all_started.wait)
        all_started.set()

    threading.Thread(target=submit_blocking_tasks, daemon=True).start()


class ThreadPoolHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def handle(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        try:
            body = await self.read_body(_limit_body_size(receive))
        except RequestAborted:
            return
        # After the body, the only possible message is http.disconnect.
        disconnect_task = asyncio.ensure_future(receive())
        disconnect_future: Future[None] = Future()
        disconnect_task.add_done_callback(lambda _: disconnect_future.set_result(None))
        try:
            response = await asyncio.wrap_future(
                REQUEST_EXECUTOR.submit(self._process_request, scope, body, disconnect_future)
            )
            if isinstance(response, StreamingHttpResponse) and not response.closed:
                with closing(body):
                    await self._stream_response(response, disconnect_task, send)
            else:
                await self.send_response(response, send)
        finally:
            disconnect_task.cancel()

    def _process_request(
        self, scope: dict[str, Any], body: IO[bytes], disconnect_future: Future[None]
    ) -> HttpResponseBase:
        """Return the response, already closed unless its content has yet to be generated."""
        set_disconnect_future(disconnect_future)
        set_script_prefix(get_script_prefix(scope))
        signals.request_started.send(sender=type(self), scope=scope)
        request, error_response = self.create_request(scope, body)
        response = self.get_response(request) if request else error_response
        assert response is not None
        response._handler_class = type(self)  # type: ignore[attr-defined]  # noqa: SLF001
        if isinstance(response, FileResponse) and not response.is_async:
            # Read the file here, so that a slow download does not occupy a thread.
            with closing(body), closing(response):
                response.block_size = self.chunk_size
                response.streaming_content = _iterate_chunks(list(response))
        elif response.streaming:
            # The stream outlives this call, and must not hold this thread's database connection.
            db.close_old_connections()
        else:
            body.close()
            response.close()
        return response

    async def _stream_response(
        self, response: StreamingHttpResponse, disconnect_task: asyncio.Future[Any], send: Send
    ) -> None:
        """Send `response` until it ends or the client disconnects, and then close it."""
        if not response.is_async:
            response.streaming_content = _iterate_in_thread(iter(response))
        send_task = asyncio.create_task(self.send_response(response, send))
        try:
            await asyncio.wait([send_task, disconnect_task], return_when=asyncio.FIRST_COMPLETED)
        finally:
            send_task.cancel()
            try:
                with suppress(asyncio.CancelledError):
                    await send_task
            finally:
                await sync_to_async(response.close)()


async def _iterate_chunks(chunks: list[bytes]) -> AsyncIterator[bytes]:
    for chunk in chunks:
        yield chunk


async def _iterate_in_thread(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Advance `chunks` in the one thread that sync_to_async assigns to the current request."""
    read_chunk = sync_to_async(lambda: next(chunks, None))
    while (chunk := await read_chunk()) is not None:
        yield chunk


def _limit_body_size(receive: Receive) -> Receive:
    """Discard the bytes past the size limit, because Django buffers a body before rejecting it."""
    received_bytes = 0

    async def receive_message() -> Message:
        nonlocal received_bytes
        message = await receive()
        if received_bytes > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return {**message, "body": b""}
        received_bytes += len(message.get("body", b""))
        return message

    return receive_message
