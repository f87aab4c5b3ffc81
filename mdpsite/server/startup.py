"""Server startup: bind the port, build the page, migrate the database and run uvicorn."""

import contextlib
import errno
import gc
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator

import django
import typer
import uvicorn
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError
from uvicorn.supervisors import Multiprocess

from mdpsite.frontend import build_page
from mdpsite.server.addresses import ListenAddress
from mdpsite.workers.process import start_fork_server
from solver.model.garbage_collection import pause_garbage_collection

SHUTDOWN_TIMEOUT_SECONDS = 2
STDIN_POLL_INTERVAL_SECONDS = 0.2
# The highest RLIMIT_NOFILE that every macOS version allows.
OPEN_FILE_LIMIT = 10_240
# uvloop accepts one connection per listening descriptor in each iteration. Under load, iterations
# are slow, so with one descriptor a class's connections would queue. Windows has no uvloop.
ACCEPT_BATCH_SIZE = 1 if sys.platform == "win32" else 16


def run_server(
    host: str, port: int, workers: int, *, open_browser: bool, page_path: str = "/"
) -> None:
    # Bind first: a port in use is reported at once, and early connections wait in the backlog.
    listener = _bind_socket(host, port)
    build_page()
    raise_open_file_limit()
    with _configure_django():
        # With several web processes, each starts a fork server of its own.
        if workers == 1 and settings.SOLVER_PROCESSES:
            start_fork_server()
    migrate_database()

    listen_address = ListenAddress(*listener.getsockname()[:2])
    listen_address.save_to_environment()
    url = listen_address.get_local_origin() + page_path
    typer.echo(f"MDPboard is at {url} (Ctrl+C stops it)")
    if origins := listen_address.list_external_origins():
        typer.echo(f"Others on your network can open {'/ or '.join(origins)}/")
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    config = uvicorn.Config(
        "mdpsite.asgi:application",
        workers=workers,
        http="mdpsite.server.protocol:HttpProtocol",
        ws="none",
        log_level="warning",
        server_header=False,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_SECONDS,
    )
    sockets = [listener, *(listener.dup() for _ in range(ACCEPT_BATCH_SIZE - 1))]
    with contextlib.suppress(KeyboardInterrupt):
        if workers == 1:
            uvicorn.Server(config).run(sockets)
        else:
            Multiprocess(config, sockets=sockets).run()


def stop_on_stdin_eof() -> None:
    """Raise SIGTERM when stdin closes, which happens even if the parent process is killed."""

    def wait_for_eof() -> None:
        while _read_stdin():
            pass
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=wait_for_eof, daemon=True).start()


def _read_stdin() -> bytes:
    """Wait for input on stdin and return it, or return b"" at EOF."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        # A pending read locks the pipe, and loading a DLL that inspects stdin, as NumPy's does,
        # then hangs. PeekNamedPipe raises at EOF or if stdin is no pipe; reading is then safe.
        with contextlib.suppress(OSError):
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(sys.stdin.fileno()))[0]:
                time.sleep(STDIN_POLL_INTERVAL_SECONDS)
    return os.read(sys.stdin.fileno(), 1024)


def _bind_socket(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(
                f"Port {port} is in use, perhaps by another MDPboard. "
                f"Stop that program, or choose another port: --port {port % 65535 + 1}"
            )
        sys.exit(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        )
    # Connections inherit TCP_NODELAY. Without it, a response body is delayed by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def migrate_database() -> None:
    with _configure_django(), pause_garbage_collection():
        django.setup()
        call_command("migrate", verbosity=0, skip_checks=True)
        gc.freeze()


@contextlib.contextmanager
def _configure_django() -> Iterator[None]:
    """Select the settings. Exit with a message if they are invalid, or the database fails."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mdpsite.settings")
    try:
        yield
    except ImproperlyConfigured as error:
        sys.exit(f"A setting is invalid: {error}")
    except (OSError, DatabaseError) as error:
        sys.exit(
            f"Cannot open MDPboard's data: {error}\n"
            "MDPBOARD_DATA selects another directory, and DATABASE_URL another database."
        )


def raise_open_file_limit() -> None:
    """Each room subscriber uses a file descriptor, and the default limit can be as low as 256."""
    if sys.platform != "win32":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (max(soft_limit, min(OPEN_FILE_LIMIT, hard_limit)), hard_limit)
        )
