"""The pool of worker processes that runs all CPU-intensive jobs.

A request's thread waits for a lease from the scheduler, and then for that worker's result. A worker
runs one job at a time, so its crash or timeout affects no other request.
"""

import logging
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from typing import Any, TypeVar, TypeVarTuple

from django.conf import settings

from mdpsite.workers.affinity import compute_affinity_key
from mdpsite.workers.client_disconnect import ClientDisconnectedError, get_disconnect_future
from mdpsite.workers.job_loop import Job, load_kernels
from mdpsite.workers.process import Worker, WorkerLostError
from mdpsite.workers.scheduler import PreemptedError, QueueFullError, Scheduler
from mdpsite.workers.single_flight import SingleFlightCache
from solver import endpoints
from solver.api.errors import ApiError
from solver.limits import LARGER_MODELS_HINT, to_megabytes
from solver.priority import Priority

logger = logging.getLogger(__name__)

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

QUEUE_TIMEOUT_SECONDS = 30
# Roughly a worker's startup time. After a disconnect, a job may run this long before it is killed.
DISCONNECT_GRACE_SECONDS = 2
POLL_INTERVAL_SECONDS = 0.05
RESTART_DELAY_SECONDS = 1
# The first attempt to load the kernels is thus after the first page load.
KERNEL_LOAD_INTERVAL_SECONDS = 5


class WorkerPool:
    def __init__(
        self, size: int, timeout_seconds: float, max_memory_bytes: int, max_queue_size: int
    ) -> None:
        self.scheduler: Scheduler[Worker] = Scheduler(max_queue_size)
        self._size = size
        self._timeout_seconds = timeout_seconds
        self._max_memory_bytes = max_memory_bytes
        self._response_cache = SingleFlightCache(self.handle_request)
        self._workers: set[Worker] = set()
        # Workers start sequentially, so that the first one is ready sooner.
        self._startup_lock = threading.Lock()
        self._started = threading.Lock()
        self._stopped: Future[None] = Future()

    def start_workers(self) -> None:
        """Start the workers once: at startup or, under a third-party server, on first use."""
        if self._started.acquire(blocking=False):
            for _ in range(self._size):
                threading.Thread(target=self._supervise_worker, daemon=True).start()

    def stop_workers(self) -> None:
        """Kill the workers permanently, and fail the queued requests."""
        self._stopped.set_result(None)
        for worker in self._workers.copy():
            worker.kill()

    def handle_request(
        self, name: str, body: bytes, *, coalesce: bool = False
    ) -> tuple[int, bytes]:
        if coalesce:
            return self._response_cache.get_response(name, body)
        return self.run_job(
            endpoints.ENDPOINTS[name].priority.adjust_for_size(body),
            endpoints.handle_request,
            name,
            body,
            affinity_key=compute_affinity_key(body),
        )

    def run_job(
        self,
        priority: Priority,
        function: Callable[[*Arguments], Result],
        *arguments: *Arguments,
        queue_timeout_seconds: float | None = None,
        affinity_key: int | None = None,
    ) -> Result:
        """Return `function(*arguments)`, run in a worker. Its module must not import Django.

        A preempted job runs again from the start, so `function` must have no side effects.
        Jobs with the same `affinity_key` run in the same worker where possible.
        """
        self.start_workers()
        queue_deadline = time.monotonic() + (queue_timeout_seconds or QUEUE_TIMEOUT_SECONDS)
        while True:
            try:
                with self._acquire_worker(priority, affinity_key, queue_deadline) as worker:
                    job = Job(priority, partial(function, *arguments))
                    result: Result = self._run_on_worker(worker, job)
                    return result
            except PreemptedError as preemption:
                priority = preemption.priority
            except QueueFullError:
                raise _make_busy_error(priority) from None
            except WorkerLostError:
                raise _make_worker_lost_error() from None
            except MemoryError:
                raise _make_memory_error(self._max_memory_bytes) from None

    @contextmanager
    def _acquire_worker(
        self, priority: Priority, affinity_key: int | None, deadline: float
    ) -> Iterator[Worker]:
        lease = self.scheduler.request_lease(priority, affinity_key)
        try:
            disconnect = get_disconnect_future()
            futures: list[Future[Any]] = [lease, disconnect, self._stopped]
            wait(futures, deadline - time.monotonic(), FIRST_COMPLETED)
            if disconnect.done():
                raise ClientDisconnectedError
            if not lease.done():
                raise WorkerLostError if self._stopped.done() else QueueFullError
            yield lease.result()
        finally:
            self.scheduler.release_lease(lease)

    def _run_on_worker(self, worker: Worker, job: Job) -> Any:
        """Return the result of `job`. A worker that cannot be reused is replaced."""
        is_reusable = False
        try:
            worker.send_job(job)
            self._wait_for_result(worker)
            result, error = worker.receive_result()
            is_reusable = not worker.is_reniced
        finally:
            if not is_reusable:
                self.scheduler.remove_worker(worker)
                # A worker that has died is left for its supervisor to log.
                if not isinstance(sys.exception(), WorkerLostError):
                    worker.kill()
        if error:
            raise error
        return result

    def _wait_for_result(self, worker: Worker) -> None:
        """Wait for `worker`, and raise if its job is preempted, cancelled or exceeds a limit."""
        disconnect, deadline = get_disconnect_future(), time.monotonic() + self._timeout_seconds
        cancel_time = initial_cpu_seconds = math.inf
        while not worker.poll_result(timeout=POLL_INTERVAL_SECONDS):
            now, usage = time.monotonic(), worker.measure_usage()
            if disconnect.done():
                cancel_time = min(cancel_time, now + DISCONNECT_GRACE_SECONDS)
            if now >= cancel_time:
                raise ClientDisconnectedError
            if now >= deadline:
                raise _make_timeout_error(self._timeout_seconds)
            if usage.memory_bytes > self._max_memory_bytes:
                raise MemoryError
            # Most jobs end before the first poll, so that one is assumed to be all CPU time.
            initial_cpu_seconds = min(
                initial_cpu_seconds, usage.cpu_seconds - POLL_INTERVAL_SECONDS
            )
            cpu_seconds = usage.cpu_seconds - initial_cpu_seconds
            if self.scheduler.report_cpu_time(worker, cpu_seconds) == Priority.LARGE:
                worker.renice()

    def _supervise_worker(self) -> None:
        while not self._stopped.done():
            try:
                failure = self._run_worker()
            except OSError as error:
                failure = f"could not start ({error})"
            # A service manager's stop signal can reach the workers just before this process.
            if failure and not wait([self._stopped], RESTART_DELAY_SECONDS).done:
                logger.error("A solver %s, and is replaced. Check the free memory.", failure)

    def _run_worker(self) -> str | None:
        """Run a worker until it exits. Return the failure, or None if the pool killed it."""
        with self._startup_lock:
            if self._stopped.done():
                return None
            worker = Worker()
            self._workers.add(worker)
            with suppress(WorkerLostError):
                worker.receive_result()
                self.scheduler.add_worker(worker)
        self._load_kernels_when_idle(worker)
        exit_code = worker.wait_for_exit()
        self.scheduler.remove_worker(worker)
        self._workers.remove(worker)
        return None if worker.was_killed else f"died with code {exit_code}"

    def _load_kernels_when_idle(self, worker: Worker) -> None:
        """Return once `worker` has loaded the compiled kernels, or has exited.

        Loading is a job of its own. In a thread, it would delay an edit and use up its quantum.
        """
        while worker.wait_for_exit(KERNEL_LOAD_INTERVAL_SECONDS) is None:
            if lease := self.scheduler.lease_spare_worker(worker):
                try:
                    # MEDIUM's niceness yields the CPU to the web process, and does not starve.
                    if self._run_on_worker(worker, Job(Priority.MEDIUM, load_kernels)):
                        return
                except (WorkerLostError, ApiError):
                    return
                except Exception:
                    logger.exception("The compiled kernels could not be loaded.")
                    return
                finally:
                    self.scheduler.release_lease(lease)


def _make_busy_error(priority: Priority) -> ApiError:
    logger.warning("The %s queue is full, so a request is rejected.", priority.name.lower())
    message = "The server is too busy to solve this now."
    return ApiError(HTTPStatus.SERVICE_UNAVAILABLE, "busy", message)


def _make_timeout_error(timeout_seconds: float) -> ApiError:
    logger.warning("A request exceeded MDPBOARD_TIME_LIMIT, and its solver is replaced.")
    message = (
        f"This takes longer than the server's limit of {timeout_seconds:g} seconds. "
        f"{LARGER_MODELS_HINT}"
    )
    return ApiError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "time-limit", message)


def _make_memory_error(max_memory_bytes: int) -> ApiError:
    logger.warning("A request exceeded MDPBOARD_MAX_SOLVER_MB, or the available memory.")
    message = (
        "This needs more memory than the server allows for a request, which is at most "
        f"{to_megabytes(max_memory_bytes):,} MB. {LARGER_MODELS_HINT}"
    )
    return ApiError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too-large", message)


def _make_worker_lost_error() -> ApiError:
    message = "The solver was stopped before it had finished."
    return ApiError(HTTPStatus.SERVICE_UNAVAILABLE, "worker-lost", message)


POOL = WorkerPool(
    settings.SOLVER_PROCESSES,
    settings.SOLVER_TIMEOUT_SECONDS,
    settings.SOLVER_MAX_MEMORY_BYTES,
    settings.SOLVER_QUEUE_SIZE,
)
