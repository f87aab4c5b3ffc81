"""The editor's server process cannot make `Model.edit` or the interpreter's exit hang."""

import sys
from types import SimpleNamespace

import psutil
import pytest

from mdpsite.server import startup
from solver.notebook import editor_server

SILENT_SERVER = """
import socket, time
listener = socket.create_server(("127.0.0.1", 0))
print(f"http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
time.sleep(60)
"""


@pytest.fixture
def exit_handlers(monkeypatch):
    handlers = []
    monkeypatch.setattr(editor_server, "atexit", SimpleNamespace(register=handlers.append))
    return handlers


@pytest.mark.usefixtures("exit_handlers")
def test_server_that_prints_no_address_is_killed(monkeypatch):
    command = (sys.executable, "-c", "import time; time.sleep(60)")
    monkeypatch.setattr(editor_server, "COMMAND", command)
    monkeypatch.setattr(editor_server, "STARTUP_TIMEOUT_SECONDS", 0.05)
    children = set(psutil.Process().children())

    with pytest.raises(RuntimeError, match="did not start"):
        editor_server.EditorServer()

    assert set(psutil.Process().children()) <= children


def test_unresponsive_server_times_out_and_is_killed_at_exit(monkeypatch, exit_handlers):
    monkeypatch.setattr(editor_server, "COMMAND", (sys.executable, "-c", SILENT_SERVER))
    monkeypatch.setattr(editor_server, "REQUEST_TIMEOUT_SECONDS", 0.05)
    monkeypatch.setattr(editor_server, "SHUTDOWN_TIMEOUT_SECONDS", 0.05)
    server = editor_server.EditorServer()

    with pytest.raises(TimeoutError):
        server.fetch_document("id")
    exit_handlers[0]()

    assert not server.is_running


def test_stdin_is_not_read_on_windows_until_the_pipe_closes(monkeypatch):
    calls = []

    def peek_pipe(_handle):
        calls.append("peek")
        if len(calls) == 3:
            raise BrokenPipeError
        return 0, 0

    def read_eof(*_arguments):
        calls.append("read")
        return b""

    windows = SimpleNamespace(platform="win32", stdin=SimpleNamespace(fileno=lambda: 0))
    monkeypatch.setitem(sys.modules, "_winapi", SimpleNamespace(PeekNamedPipe=peek_pipe))
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=int))
    monkeypatch.setattr(startup, "sys", windows)
    monkeypatch.setattr(startup, "os", SimpleNamespace(read=read_eof))
    monkeypatch.setattr(startup, "STDIN_POLL_INTERVAL_SECONDS", 0)

    assert startup._read_stdin() == b""  # noqa: SLF001
    assert calls == ["peek", "peek", "peek", "read"]
