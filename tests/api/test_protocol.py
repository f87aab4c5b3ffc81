"""HttpProtocol parses requests as uvicorn's h11 protocol does, which these tests also run on."""

import socket
import threading
import time
from contextlib import contextmanager
from http.client import parse_headers

import pytest
import uvicorn

from mdpsite.server.protocol import MAX_HEADER_BYTES, HttpProtocol
from tests.api.models import build_chain

H2C_HEADERS = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
POST_HEAD = b"POST /echo?n=1 HTTP/1.1\r\nHost: test\r\n"
H2C_POST = POST_HEAD + H2C_HEADERS + b"Content-Length: 5\r\n\r\nhello"
PLAIN_POST = POST_HEAD + b"Content-Length: 5\r\n\r\nplain"


async def echo_request(scope, receive, send):
    body, has_more = b"", True
    while has_more:
        message = await receive()
        body, has_more = body + message.get("body", b""), message.get("more_body", False)
    content = b"%b %b" % (scope["query_string"], body)
    headers = [(b"content-length", b"%d" % len(content))]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": content})


@pytest.fixture(scope="module", params=[HttpProtocol, "h11"], ids=["httptools", "h11"])
def echo_port(request):
    config = uvicorn.Config(
        echo_request,
        http=request.param,
        ws="none",
        lifespan="off",
        log_config=None,
        h11_max_incomplete_event_size=MAX_HEADER_BYTES,
    )
    echo_server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        thread = threading.Thread(target=echo_server.run, args=[[listener]], daemon=True)
        thread.start()
        yield port
        echo_server.should_exit = True
        thread.join(20)


@contextmanager
def open_connection(port):
    with (
        socket.create_connection(("127.0.0.1", port), timeout=20) as connection,
        connection.makefile("rb") as reader,
    ):
        yield connection, reader


def read_response(reader):
    status = int(reader.readline().split()[1])
    return status, reader.read(int(parse_headers(reader).get("content-length", 0)))


@pytest.mark.parametrize(
    "raw_request",
    [
        H2C_POST,
        POST_HEAD + H2C_HEADERS + b"Transfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n0\r\n\r\n",
        H2C_POST.replace(b"Connection: ", b"Connection: close, "),
        H2C_POST.replace(b"h2c", b"websocket"),
    ],
    ids=["content length", "chunked", "connection close", "websocket"],
)
@pytest.mark.parametrize("segment_size", [1000, 7])
def test_post_with_upgrade_offer_delivers_body(echo_port, raw_request, segment_size):
    with open_connection(echo_port) as (connection, reader):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for offset in range(0, len(raw_request), segment_size):
            connection.sendall(raw_request[offset : offset + segment_size])
            time.sleep(0.002)
        assert read_response(reader) == (200, b"n=1 hello")


def test_pipelined_requests_with_upgrade_offers_are_served_in_order(echo_port):
    with open_connection(echo_port) as (connection, reader):
        connection.sendall(PLAIN_POST + H2C_POST + H2C_POST + PLAIN_POST)
        bodies = [read_response(reader)[1] for _ in range(4)]
    assert bodies == [b"n=1 plain", b"n=1 hello", b"n=1 hello", b"n=1 plain"]


def test_post_with_upgrade_offer_gets_100_continue(echo_port):
    with open_connection(echo_port) as (connection, reader):
        connection.sendall(
            POST_HEAD + H2C_HEADERS + b"Expect: 100-continue\r\nContent-Length: 5\r\n\r\n"
        )
        assert read_response(reader) == (100, b"")
        connection.sendall(b"hello")
        assert read_response(reader) == (200, b"n=1 hello")


@pytest.mark.parametrize("previous_request", [b"", PLAIN_POST, H2C_POST])
def test_unterminated_headers_return_400(echo_port, previous_request):
    with open_connection(echo_port) as (connection, reader):
        if previous_request:
            connection.sendall(previous_request)
            assert read_response(reader)[0] == 200
        connection.sendall(b"GET / HTTP/1.1\r\nHost: ".ljust(MAX_HEADER_BYTES + 1, b"x"))
        assert read_response(reader)[0] == 400


@pytest.mark.parametrize(
    "raw_request", [b"not HTTP\r\n\r\n", H2C_POST.replace(b"Length: 5", b"Length: five")]
)
def test_malformed_request_returns_400(echo_port, raw_request):
    with open_connection(echo_port) as (connection, reader):
        connection.sendall(raw_request)
        assert read_response(reader)[0] == 400


def test_server_solves_post_with_h2c_offer(api):
    headers = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    response = api.post("/api/solve/", json={"model": build_chain(2)}, headers=headers)
    assert response.json()["policy"]["values"] == {"s0": 1, "s1": 0}


def test_server_rejects_unterminated_headers(server):
    with open_connection(server.port) as (connection, reader):
        connection.sendall(b"GET / HTTP/1.1\r\nHost: ".ljust(64_001, b"x"))
        assert b"over 64,000 bytes" in reader.read()
