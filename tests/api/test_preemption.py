"""The pool with real workers, and jobs that end only when the test releases them."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import django
import psutil
import pytest

from solver.priority import Priority
from tests.api import worker_jobs
from tests.api.models import build_chain
from tests.servers import REPOSITORY_ROOT, get_clean_environment, has_exited, wait_until


def create_pool(size):
    """Return a started pool. It needs Django's settings, so it runs in a scenario's process."""
    from mdpsite.workers.pool import WorkerPool

    pool = WorkerPool(size, timeout_seconds=120, max_memory_bytes=300 * 2**20, max_queue_size=20)
    pool.start_workers()
    wait_until(lambda: pool.scheduler.worker_count == size)
    return pool


def run_request_without_lifespan_event():
    """The first request starts the default pool, whose timeout is MDPBOARD_TIME_LIMIT."""
    django.setup()
    from django.test import Client

    from mdpsite.workers.pool import POOL
    from solver.api.errors import ApiError

    body = {"model": build_chain(3)}
    assert Client().post("/api/solve/", body, content_type="application/json").status_code == 200

    worker = psutil.Process(POOL.run_job(Priority.EDIT, os.getpid))
    with pytest.raises(ApiError, match="limit of 1 seconds") as caught:
        POOL.run_job(Priority.EDIT, time.sleep, 60)
    assert (caught.value.status_code, caught.value.get_codes()) == (413, "time-limit")
    assert POOL.run_job(Priority.EDIT, os.getpid) != worker.pid
    wait_until(lambda: has_exited(worker))
    POOL.stop_workers()


def run_edit_beside_slow_jobs(directory):
    from solver.api.errors import ApiError

    pool, niceness = create_pool(2), os.nice(0)
    with ThreadPoolExecutor(5) as executor:
        job = (Priority.EDIT, worker_jobs.spin_until_released, directory)
        slow_results = [executor.submit(pool.run_job, *job) for _ in range(5)]
        try:
            wait_until(lambda: len(list(Path(directory).glob("started-*"))) >= 5)
            assert pool.run_job(Priority.EDIT, worker_jobs.get_niceness) == niceness
            assert pool.run_job(Priority.VIEW, sum, [1, 2]) == 3
            assert not any(result.done() for result in slow_results)
        finally:
            Path(directory, "release").touch()
    assert [result.result() for result in slow_results] == ["finished"] * 5

    with pytest.raises(ApiError, match="at most 300 MB"):
        pool.run_job(Priority.EDIT, worker_jobs.hold_memory, 300 * 2**20)
    assert pool.run_job(Priority.EDIT, worker_jobs.get_niceness) == niceness
    pool.stop_workers()


def run_scenarios(directory):
    """Run the scenarios in one process, whose pools share a fork server. The last never returns."""
    run_request_without_lifespan_event()
    run_edit_beside_slow_jobs(directory)
    create_pool(1).run_job(Priority.EDIT, worker_jobs.hold_gil, directory)


@pytest.mark.slow
def test_timeout_preemption_memory_limit_and_exit_with_killed_parent(tmp_path):
    script = f"from tests.api.test_preemption import *; run_scenarios({str(tmp_path)!r})"
    env = get_clean_environment() | {
        "DJANGO_SETTINGS_MODULE": "mdpsite.settings",
        "MDPBOARD_DATA": str(tmp_path),
        "MDPBOARD_SOLVERS": "1",
        "MDPBOARD_TIME_LIMIT": "1",
    }

    def find_native_job():
        assert parent.poll() is None, "a scenario failed"
        return list(tmp_path.glob("native-*"))

    with subprocess.Popen([sys.executable, "-c", script], cwd=REPOSITORY_ROOT, env=env) as parent:
        try:
            [marker] = wait_until(find_native_job, timeout=120)
            worker = psutil.Process(int(marker.name.removeprefix("native-")))
            initial_seconds = worker.cpu_times().user
            wait_until(lambda: worker.cpu_times().user > initial_seconds + 0.05)
        finally:
            parent.kill()
    try:
        # On other systems a worker exits only after the native call.
        if psutil.LINUX:
            wait_until(lambda: has_exited(worker), timeout=10)
    finally:
        with suppress(psutil.NoSuchProcess):
            worker.kill()
