"""Identical requests from a room's subscribers are computed once."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mdpsite.workers.client_disconnect import ClientDisconnectedError
from mdpsite.workers.single_flight import MAX_CACHE_ENTRIES, SingleFlightCache
from tests.api.models import build_chain
from tests.servers import suspend_processes


def test_cached_response_is_served_while_workers_are_suspended(server, api):
    request = {"json": {"model": build_chain(7)}, "headers": {"X-Room": "any"}}
    first = api.post("/api/solve/", **request)
    with suspend_processes(server.list_descendants()):
        second = api.post("/api/solve/", **request, timeout=20)
    assert second.json()["policy"]["exact"]["s0"] == "63/32"
    assert second.content == first.content


def test_concurrent_identical_requests_are_computed_once():
    calls, barrier = [], threading.Barrier(12)

    def compute_response(name, body):
        calls.append(name)
        barrier.wait()
        return 200, name.encode() + body

    cache = SingleFlightCache(compute_response)
    with ThreadPoolExecutor(30) as executor:
        names = [f"call {number}" for number in range(12) for _ in range(2)]
        responses = list(executor.map(cache.get_response, names, [b"!"] * 24))
    assert responses == [(200, f"{name}!".encode()) for name in names]
    assert sorted(calls) == sorted(set(names))


def test_cache_skips_failures_and_evicts_oldest_entry():
    calls = []

    def compute_response(_name, body):
        calls.append(body)
        if len(calls) == 1:
            raise TimeoutError
        return 200, body

    cache = SingleFlightCache(compute_response)
    with pytest.raises(TimeoutError):
        cache.get_response("solve", b"0")
    for number in [*range(MAX_CACHE_ENTRIES + 1), 1, 0]:
        cache.get_response("solve", b"%d" % number)
    assert (calls.count(b"0"), calls.count(b"1")) == (3, 1)


def test_waiter_retries_when_first_client_disconnects():
    started, both_requested = threading.Event(), threading.Event()

    def compute_response(_name, body):
        if started.is_set():
            return 200, body
        started.set()
        both_requested.wait()
        raise ClientDisconnectedError

    cache = SingleFlightCache(compute_response)
    with ThreadPoolExecutor() as executor:
        first = executor.submit(cache.get_response, "solve", b"!")
        started.wait()
        second = executor.submit(cache.get_response, "solve", b"!")
        threading.Timer(0.1, both_requested.set).start()
    assert isinstance(first.exception(), ClientDisconnectedError)
    assert second.result() == (200, b"!")
