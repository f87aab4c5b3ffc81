"""Request coalescing with an LRU cache: identical requests from a room share one computation."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future

from mdpsite.workers.client_disconnect import ClientDisconnectedError

CachedResponse = tuple[int, bytes]

MAX_CACHE_ENTRIES = 256
MAX_CACHE_BYTES = 32 * 2**20


class SingleFlightCache:
    def __init__(self, compute_response: Callable[[str, bytes], CachedResponse]) -> None:
        self._compute_response = compute_response
        self._lock = threading.Lock()
        self._in_flight: dict[bytes, Future[CachedResponse]] = {}
        self._cache: OrderedDict[bytes, CachedResponse] = OrderedDict()

    def get_response(self, name: str, body: bytes) -> CachedResponse:
        """Return the response. An exception propagates to every waiter, and is not cached."""
        cache_key = name.encode() + hashlib.sha256(body).digest()
        new_future: Future[CachedResponse] = Future()
        with self._lock:
            if cache_key in self._cache:
                self._cache.move_to_end(cache_key)
                return self._cache[cache_key]
            future = self._in_flight.setdefault(cache_key, new_future)
        if future is new_future:
            try:
                future.set_result(self._compute_and_store(cache_key, name, body))
            except Exception as error:  # noqa: BLE001
                future.set_exception(error)
        elif isinstance(future.exception(), ClientDisconnectedError):
            # The client that started the computation disconnected, so a waiter retries it.
            return self.get_response(name, body)
        return future.result()

    def _compute_and_store(self, cache_key: bytes, name: str, body: bytes) -> CachedResponse:
        try:
            return self._store_response(cache_key, self._compute_response(name, body))
        finally:
            with self._lock:
                del self._in_flight[cache_key]

    def _store_response(self, cache_key: bytes, response: CachedResponse) -> CachedResponse:
        """Never evict the newest entry, even if oversized: more identical requests will follow."""
        with self._lock:
            self._cache[cache_key] = response
            while len(self._cache) > 1 and self._is_over_capacity():
                self._cache.popitem(last=False)
        return response

    def _is_over_capacity(self) -> bool:
        size = sum(len(body) for _, body in self._cache.values())
        return len(self._cache) > MAX_CACHE_ENTRIES or size > MAX_CACHE_BYTES
