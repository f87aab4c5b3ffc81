"""Runs the editor's server as a subprocess, so that the library never imports `mdpsite`."""

import atexit
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from functools import cache
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson

from solver.diagnostics import ModelError
from solver.document.schema import Document
from solver.document.validation import serialize_json

COMMAND = (sys.executable, "-m", "mdpsite", "--port", "0", "--no-browser", "--attached")
# The first start in a clone builds the page.
STARTUP_TIMEOUT_SECONDS = 300
# Longer than the server's own timeouts for queueing and running a request.
REQUEST_TIMEOUT_SECONDS = 90
SHUTDOWN_TIMEOUT_SECONDS = 10


class EditorServer:
    """A loopback server with a temporary data directory. It exits when this process does."""

    def __init__(self) -> None:
        self._data_directory = TemporaryDirectory(prefix="mdpboard-", ignore_cleanup_errors=True)
        # Inherited database and Django settings probably belong to another project.
        excluded_prefixes = ("DATABASE_URL", "DJANGO_", "MDPBOARD_")
        environment = {
            key: value for key, value in os.environ.items() if not key.startswith(excluded_prefixes)
        }
        self._process = subprocess.Popen(
            COMMAND,
            cwd=Path(__file__).parents[2],
            env=environment | {"MDPBOARD_DATA": self._data_directory.name},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            # Interrupting a cell signals the kernel's whole process group.
            start_new_session=True,
        )
        atexit.register(self._stop_process)
        address_match = re.search(r"http://(\S+)/", self._read_first_line())
        if not address_match:
            self._stop_process()
            raise RuntimeError("MDPboard did not start. Run `mdpboard` in a terminal to see why.")
        self.address = address_match[1]

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def create_diagram(self, document: Document) -> tuple[str, str]:
        """Store `document` as a new diagram, and return its id and its edit URL."""
        diagram = self._send_request("POST", "/api/diagrams/", serialize_json({"model": document}))
        return diagram["id"], f"{diagram['url']}#key={diagram['edit_key']}"

    def fetch_document(self, diagram_id: str) -> Any:
        return self._send_request("GET", f"/api/diagrams/{diagram_id}/")["model"]

    def _read_first_line(self) -> str:
        """Return the server's first line of output, or "" if it is killed for printing none."""
        assert self._process.stdout is not None
        executor = ThreadPoolExecutor(1)
        line = executor.submit(self._process.stdout.readline)
        executor.shutdown(wait=False)
        if wait([line], STARTUP_TIMEOUT_SECONDS).done:
            return line.result()
        self._process.kill()
        return ""

    def _send_request(self, method: str, path: str, body: bytes | None = None) -> Any:
        with closing(HTTPConnection(self.address, timeout=REQUEST_TIMEOUT_SECONDS)) as connection:
            connection.request(method, path, body)
            response = connection.getresponse()
            response_body = orjson.loads(response.read())
        if response.status >= HTTPStatus.BAD_REQUEST:
            raise ModelError(response_body["problems"])
        return response_body

    def _stop_process(self) -> None:
        assert self._process.stdin is not None
        self._process.stdin.close()
        try:
            self._process.wait(SHUTDOWN_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._data_directory.cleanup()


def get_editor_server() -> EditorServer:
    """Return this process's server, starting one if none is running."""
    if not _start_cached_server().is_running:
        _start_cached_server.cache_clear()
    return _start_cached_server()


@cache
def _start_cached_server() -> EditorServer:
    return EditorServer()
