"""A Django app for test_handler.py, served by the handler named in HANDLER_CLASS."""

import asyncio
import io
import os
import threading
from collections import defaultdict

import django
from django.conf import settings
from django.core import signals
from django.http import FileResponse, HttpResponse, JsonResponse, StreamingHttpResponse
from django.urls import path
from django.utils.module_loading import import_string

FILE_CONTENT = bytes(range(256)) * 1000

event_log = []
resume_events = defaultdict(threading.Event)


def set_cookies(_request):
    response = HttpResponse("body")
    response.set_cookie("first", "1", httponly=True)
    response.set_cookie("second", "2")
    return response


def stream_async(_request, name):
    async def generate_chunks():
        try:
            yield b"first"
            while not resume_events[name].is_set():  # noqa: ASYNC110
                await asyncio.sleep(0.01)
            yield b"second"
        finally:
            event_log.append(f"closed {name}")

    return StreamingHttpResponse(generate_chunks())


def stream_sync(_request, name):
    def generate_chunks():
        yield b"first"
        resume_events[name].wait(20)
        yield b"second"

    return StreamingHttpResponse(generate_chunks())


def stream_with_error(_request):
    async def generate_chunks():
        yield b"first"
        raise RuntimeError("expected by the test")

    return StreamingHttpResponse(generate_chunks())


def resume_stream(_request, name):
    resume_events[name].set()
    return HttpResponse()


def get_event_log(_request):
    return JsonResponse(event_log, safe=False)


urlpatterns = [
    path("cookies", set_cookies),
    path("file", lambda _: FileResponse(io.BytesIO(FILE_CONTENT))),
    path("async/<name>", stream_async),
    path("sync/<name>", stream_sync),
    path("error", stream_with_error),
    path("resume/<name>", resume_stream),
    path("events", get_event_log),
]


def create_application():
    settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"], SOLVER_QUEUE_SIZE=1)
    django.setup()
    handler_class = import_string(os.environ["HANDLER_CLASS"])

    def record_signal(signal, sender, **_arguments):
        if sender is handler_class:
            event_log.append("started" if signal is signals.request_started else "finished")

    signals.request_started.connect(record_signal, weak=False)
    signals.request_finished.connect(record_signal, weak=False)
    return handler_class()
