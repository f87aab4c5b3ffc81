"""Runs an MDPboard server process on loopback for tests."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil

REPOSITORY_ROOT = Path(__file__).parent.parent
# The browser maps this name to loopback. Unlike localhost, it is not a secure context.
INSECURE_HOST = "lectern.test"
MDPBOARD_COMMAND = (sys.executable, "-m", "mdpsite")
# Starting a solver is most of a server's startup time. Rooms and small diagrams need none.
NO_SOLVERS = {"MDPBOARD_SOLVERS": "0", "MDPBOARD_QUEUE": "0"}


def wait_until(condition, timeout=60):
    """Poll `condition` for up to `timeout` seconds, and return its first truthy result."""
    start_time = time.monotonic()
    while not (result := condition()):
        elapsed_seconds = time.monotonic() - start_time
        assert elapsed_seconds < timeout, f"condition not met within {timeout} s"
        # A long wait polls less often, which leaves the CPU to the process that it waits for.
        time.sleep(0.02 + elapsed_seconds / 20)
    return result


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def suspend_processes(processes):
    for process in processes:
        process.suspend()
    try:
        yield
    finally:
        for process in processes:
            process.resume()


def get_clean_environment():
    """Return this process's environment without the developer's MDPboard settings."""
    setting_prefixes = ("MDPBOARD_", "DATABASE_URL", "DJANGO_", "PYTHONPATH")
    return {
        name: value for name, value in os.environ.items() if not name.startswith(setting_prefixes)
    }


def create_client(base_url, **options):
    """Return an HTTP client. It needs no TLS, and loading the CA certificates takes 30 ms."""
    return httpx.Client(base_url=base_url, timeout=60, trust_env=False, verify=False, **options)


class Server:
    """Stores its data and log in `directory`. A restart reuses the data and the port."""

    def __init__(self, directory, *options, env=(), command=MDPBOARD_COMMAND, cwd=REPOSITORY_ROOT):
        self.data_directory = directory / "data"
        self.port = 0
        self._log_path = directory / "server.log"
        self._command = [*command, "--no-browser", *options]
        self._env = {
            **get_clean_environment(),
            "MDPBOARD_DATA": str(self.data_directory),
            **dict(env),
        }
        self._cwd = cwd

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self._log_path.read_text()

    def start(self):
        with self._log_path.open("w") as log:
            self.process = subprocess.Popen(
                [*self._command, "--port", str(self.port)],
                env=self._env,
                cwd=self._cwd,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.port = int(wait_until(self._match_announced_port, timeout=600)[1])
        self.client = create_client(self.url)
        self.client.get("/")
        return self

    def _match_announced_port(self):
        assert self.process.poll() is None, self.log
        return re.search(r"MDPboard is at http://\S+:(\d+)/", self.log)

    def list_descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self, signal_number=signal.SIGINT):
        """Send `signal_number` to the process group, as Ctrl+C does, and return the exit status."""
        self.client.close()
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal_number)
        return self.process.wait(timeout=30)
