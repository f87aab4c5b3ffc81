"""The web process's handle to a worker process.

The request's thread uses the pipe directly. A standard library pool passes each job through
several more threads, each of which contends for the GIL under load.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING, Any, NamedTuple

import psutil

from mdpsite.workers.job_loop import PRELOAD_MODULE, Job, run_job_loop

if TYPE_CHECKING:
    from multiprocessing.context import ForkServerContext

# Forking a process that has threads can deadlock.
SPAWN_CONTEXT = multiprocessing.get_context("spawn")
DEMOTED_NICENESS = 10


class WorkerLostError(Exception):
    """The worker process has exited."""


class ResourceUsage(NamedTuple):
    cpu_seconds: float
    memory_bytes: int


class Worker:
    """A worker process. It sends one empty result at startup, to signal that it is ready."""

    def __init__(self) -> None:
        self._pipe, child_pipe = SPAWN_CONTEXT.Pipe()
        self.was_killed = False
        self.is_reniced = False
        with child_pipe, _block_sigint():
            self._process = _start_process(child_pipe)

    def send_job(self, job: Job) -> None:
        with _detect_lost_worker():
            self._pipe.send(job)

    def poll_result(self, timeout: float) -> bool:
        with _detect_lost_worker():
            return self._pipe.poll(timeout)

    def receive_result(self) -> tuple[Any, Exception | None]:
        """Return the job's result, and the exception that it raised, if any."""
        with _detect_lost_worker():
            result, error = self._pipe.recv()
        return result, error

    def measure_usage(self) -> ResourceUsage:
        """Return the process's CPU time since it started, and its resident memory."""
        with _detect_lost_worker():
            cpu_times = self._monitor.cpu_times()
            return ResourceUsage(cpu_times.user + cpu_times.system, self._monitor.memory_info().rss)

    def renice(self) -> None:
        """Make the running job yield the CPU, on Linux. Only root could undo it."""
        if sys.platform == "linux":
            self.is_reniced = True
            with _detect_lost_worker():
                threads = self._monitor.threads()
            for thread in threads:
                # The thread may have exited, or have a higher niceness already.
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, thread.id, DEMOTED_NICENESS)

    @cached_property
    def _monitor(self) -> psutil.Process:
        return psutil.Process(self._process.pid)

    def kill(self) -> None:
        """Send SIGKILL: a worker has no state to save, and native code delays signal handlers."""
        self.was_killed = True
        self._process.kill()

    def wait_for_exit(self, timeout: float | None = None) -> int | None:
        """Return the process's exit code, or None if it is still running after `timeout`."""
        self._process.join(timeout)
        return self._process.exitcode


def start_fork_server() -> None:
    """On Linux, have the solver imported in the background, before the first worker is needed."""
    if sys.platform == "linux":
        from multiprocessing import forkserver

        _get_fork_context()
        with suppress(OSError), _block_sigint():
            forkserver.ensure_running()


def _start_process(pipe: Any) -> BaseProcess:
    """Start a worker: on Linux from the fork server, which has the solver imported already."""
    process: BaseProcess
    if sys.platform == "linux":
        # The fork server needs a socket in the temporary directory, which may be unusable.
        with suppress(OSError, EOFError):
            process = _get_fork_context().Process(target=run_job_loop, args=[pipe], daemon=True)
            process.start()
            return process
    process = SPAWN_CONTEXT.Process(target=run_job_loop, args=[pipe], daemon=True)
    process.start()
    return process


@cache
def _get_fork_context() -> "ForkServerContext":
    # The fork server does not inherit `sys.path`, and would import from the working directory.
    os.environ["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    os.environ["PYTHONSAFEPATH"] = "1"
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([PRELOAD_MODULE])
    return context


@contextmanager
def _detect_lost_worker() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError, psutil.NoSuchProcess):
        raise WorkerLostError from None


@contextmanager
def _block_sigint() -> Iterator[None]:
    """Block SIGINT, so that a child that inherits the mask prints no traceback during startup."""
    if sys.platform == "win32":
        yield
        return
    # Start the resource tracker first, because starting it unblocks SIGINT.
    resource_tracker.ensure_running()
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)
