"""Fixtures that several modules of browser tests use."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def course_page():
    """A function that serves markup in a scrollable page on another origin, and returns its URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(
                f'<body style="width:400px;height:3000px">{http_server.markup}'.encode()
            )

    def serve_markup(markup):
        http_server.markup = markup
        return f"http://127.0.0.1:{http_server.server_port}/"

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http_server:
        threading.Thread(target=http_server.serve_forever).start()
        yield serve_markup
        http_server.shutdown()
