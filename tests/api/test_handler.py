"""ThreadPoolHandler honours the contract of Django's ASGIHandler, which these tests also run on."""

import socket
import subprocess
import sys

import httpx
import pytest

from tests.api.handler_app import FILE_CONTENT
from tests.servers import REPOSITORY_ROOT, create_client, get_clean_environment, wait_until

THREAD_POOL_HANDLER = "mdpsite.server.handler.ThreadPoolHandler"
DJANGO_HANDLER = "django.core.handlers.asgi.ASGIHandler"


@pytest.fixture(scope="module", params=[THREAD_POOL_HANDLER, DJANGO_HANDLER])
def client(request):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-m", "uvicorn", "tests.api.handler_app:create_application"]
        command += ["--factory", "--lifespan=off", f"--fd={listener.fileno()}"]
        env = {**get_clean_environment(), "HANDLER_CLASS": request.param}
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with (
            subprocess.Popen(
                command, cwd=REPOSITORY_ROOT, env=env, pass_fds=[listener.fileno()]
            ) as process,
            create_client(url) as client,
        ):
            try:
                yield client
            finally:
                process.kill()


def count_open_requests(client):
    """Return the number of started but unfinished requests, excluding this one."""
    events = client.get("/events").json()
    return events.count("started") - events.count("finished") - 1


def assert_streams_incrementally(client, iterator_kind):
    with client.stream("GET", f"/{iterator_kind}/{iterator_kind}") as response:
        chunks = response.iter_raw()
        assert next(chunks) == b"first"
        client.get(f"/resume/{iterator_kind}")
        assert list(chunks) == [b"second"]


def test_each_cookie_gets_set_cookie_header(client):
    assert client.get("/cookies").headers.get_list("set-cookie") == [
        "first=1; HttpOnly; Path=/",
        "second=2; Path=/",
    ]


def test_file_response_is_complete(client):
    assert client.get("/file").content == FILE_CONTENT


def test_async_iterator_is_streamed_incrementally(client):
    assert_streams_incrementally(client, "async")


# Django's handler buffers a synchronous iterator.
@pytest.mark.parametrize("client", [THREAD_POOL_HANDLER], indirect=True)
def test_sync_iterator_is_streamed_incrementally(client):
    assert_streams_incrementally(client, "sync")


def test_disconnect_closes_iterator_and_finishes_request(client):
    with client.stream("GET", "/async/disconnected") as response:
        chunks = response.iter_raw()
        assert next(chunks) == b"first"
        wait_until(lambda: count_open_requests(client) == 1)
    wait_until(lambda: "closed disconnected" in client.get("/events").json())
    wait_until(lambda: count_open_requests(client) == 0)


@pytest.mark.parametrize("path", ["/cookies", "/file", "/async/resumed", "/sync/resumed", "/404"])
def test_request_sends_started_and_finished_signals_once(client, path):
    client.get("/resume/resumed")
    started_count = client.get("/events").json().count("started")
    client.get(path)
    assert client.get("/events").json().count("started") == started_count + 2
    wait_until(lambda: count_open_requests(client) == 0)


# Django's handler does not send request_finished in this case.
@pytest.mark.parametrize("client", [THREAD_POOL_HANDLER], indirect=True)
def test_iterator_error_aborts_response_and_finishes_request(client):
    with pytest.raises(httpx.RemoteProtocolError):
        client.get("/error")
    wait_until(lambda: count_open_requests(client) == 0)
