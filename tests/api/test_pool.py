"""Black-box tests of the worker pool. A suspended worker simulates a job that never finishes."""

import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from mdpsite.workers.job_loop import NICENESS_BY_PRIORITY
from solver.priority import Priority
from tests.api.models import assert_solves, build_chain
from tests.servers import Server, create_client, has_exited, wait_until

LARGE_BODY = json.dumps({"model": build_chain(10_000)}).encode()


def list_workers(server):
    """On Linux the workers are children of the fork server."""
    if psutil.LINUX:
        return [child for child in server.list_descendants() if child.ppid() != server.process.pid]
    return [
        child for child in server.list_descendants() if "spawn_main" in " ".join(child.cmdline())
    ]


def get_health(server):
    return server.client.get("/api/health/").json()


def submit_large_request(server, executor):
    def post_request():
        with create_client(server.url) as client:
            return client.post("/api/solve/", content=LARGE_BODY)

    return executor.submit(post_request)


def count_low_priority_threads(worker):
    """Count the threads that run large jobs, which start once the worker has read such a job."""
    if not psutil.LINUX:
        return worker.num_threads()
    niceness = NICENESS_BY_PRIORITY[Priority.LARGE]
    return sum(os.getpriority(os.PRIO_PROCESS, t.id) == niceness for t in worker.threads())


def suspend_busy_worker(server, send_request):
    """Send a large request and suspend the worker that runs it. Return both."""
    idle_counts = {worker: count_low_priority_threads(worker) for worker in list_workers(server)}
    request = send_request()
    [worker] = wait_until(
        lambda: [w for w, count in idle_counts.items() if count_low_priority_threads(w) > count]
    )
    worker.suspend()
    return worker, request


def open_large_request(server):
    """Send a large request and return its socket, which the test can close to disconnect."""
    connection = socket.create_connection(("127.0.0.1", server.port))
    head = f"POST /api/solve/ HTTP/1.1\r\nHost: x\r\nContent-Length: {len(LARGE_BODY)}\r\n\r\n"
    connection.sendall(head.encode() + LARGE_BODY)
    return connection


@pytest.fixture
def executor():
    with ThreadPoolExecutor(8) as executor:
        yield executor


@pytest.fixture(scope="module")
def pool_server(tmp_path_factory):
    env = {"MDPBOARD_SOLVERS": "2", "MDPBOARD_QUEUE": "1", "MDPBOARD_TIME_LIMIT": "600"}
    server = Server(tmp_path_factory.mktemp("pool"), env=env).start()
    yield server
    server.stop()


@pytest.fixture
def server(pool_server):
    """A server with two idle workers, of which at most one runs a large job."""
    if pool_server.process.poll() is not None:
        pool_server.start()
    # A worker keeps the thread of its first large job, so only a new one shows when a job starts.
    used_workers = list(filter(count_low_priority_threads, list_workers(pool_server)))
    for worker in used_workers:
        worker.kill()
    wait_until(lambda: len(set(list_workers(pool_server)) - set(used_workers)) == 2)
    wait_until(lambda: get_health(pool_server)["solvers"] == 2)
    yield pool_server
    assert "Traceback" not in pool_server.log


def test_large_jobs_do_not_block_small_ones_and_killed_workers_are_replaced(server, executor):
    busy, first = suspend_busy_worker(server, lambda: submit_large_request(server, executor))
    [idle] = set(list_workers(server)) - {busy}
    second = submit_large_request(server, executor)
    wait_until(lambda: get_health(server)["waiting"] == 1)

    third = submit_large_request(server, executor).result()
    assert (third.status_code, third.json()["problems"][0]["code"]) == (503, "busy")
    assert third.headers["Retry-After"] == "1"
    assert_solves(server.client)
    assert (
        server.client.post("/api/diagrams/", json={"model": build_chain(1000)}).status_code == 201
    )
    assert not first.done()
    assert not second.done()

    idle.kill()
    busy.kill()
    assert first.result().status_code == 503
    assert first.result().json()["problems"][0]["code"] == "worker-lost"
    second.result()
    wait_until(lambda: len(set(list_workers(server)) - {busy, idle}) == 2)
    assert_solves(server.client)
    assert "A solver died" in server.log


def test_disconnect_cancels_queued_and_running_jobs(server):
    worker, running = suspend_busy_worker(server, lambda: open_large_request(server))
    queued = open_large_request(server)
    wait_until(lambda: get_health(server)["waiting"] == 1)

    queued.close()
    wait_until(lambda: get_health(server)["waiting"] == 0, timeout=20)
    assert not has_exited(worker)

    running.close()
    wait_until(lambda: has_exited(worker))
    assert_solves(server.client)


def test_sigint_does_not_wait_for_running_job(server, executor):
    worker, _ = suspend_busy_worker(server, lambda: submit_large_request(server, executor))

    assert server.stop() == 0

    assert has_exited(worker)
