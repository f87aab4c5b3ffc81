"""A hash table from keys to state indices, with open addressing, that takes many keys at once."""

import numpy as np

from solver import limits
from solver.rules.columns import Array

EMPTY = -1
# Keys are inserted this many at a time, since each reserves capacity as if it were new.
CHUNK_SIZE = 2**16
# The table has at least this many buckets for each key, so that few probes collide.
MIN_BUCKETS_PER_KEY = 4
# 2^64 divided by the golden ratio, as a signed integer: Fibonacci hashing.
HASH_MULTIPLIER = 0x9E3779B97F4A7C15 - 2**64


class StateIndex:
    """Numbers the states in order of discovery."""

    def __init__(self, word_count: int) -> None:
        self.size = 0
        self._keys = np.empty((word_count, 0), dtype=np.int64)
        self._buckets = np.empty(0, dtype=np.int32)

    @property
    def keys(self) -> Array:
        return self._keys[:, : self.size]

    def add_states(self, keys: Array) -> Array:
        """Return the index of each of `keys`, or raise TooLargeError."""
        count = keys.shape[1]
        if count > CHUNK_SIZE:
            chunks = np.split(keys, range(CHUNK_SIZE, count, CHUNK_SIZE), axis=1)
            return np.concatenate([self.add_states(chunk) for chunk in chunks])
        if self.size + count >= self._keys.shape[1]:
            self._grow_table(self.size + count)
        # Every key gets a provisional index, which it keeps only if it claims an empty bucket.
        start = self.size
        provisional = np.arange(start, start + count, dtype=np.int32)
        self._keys[:, start : start + count] = keys
        buckets = self._find_buckets(keys, provisional)
        new_rows = (self._buckets.take(buckets) == provisional).nonzero()[0]
        self.size += len(new_rows)
        self._buckets[buckets[new_rows]] = provisional[: len(new_rows)]
        self._keys[:, start : self.size] = keys.take(new_rows, axis=1)
        limits.PRISM_STATES.check_count(
            self.size, "The PRISM model has at least {} states", ["prism"]
        )
        return self._buckets.take(buckets).astype(np.int64)

    def _grow_table(self, min_capacity: int) -> None:
        keys, capacity = self.keys, 1 << max(2 * min_capacity, 4096).bit_length()
        self._keys = np.empty((len(keys), capacity), dtype=np.int64)
        self._keys[:, : self.size] = keys
        self._buckets = np.full(MIN_BUCKETS_PER_KEY * capacity, EMPTY, dtype=np.int32)
        self._find_buckets(keys, np.arange(self.size, dtype=np.int32))

    def _find_buckets(self, keys: Array, indices: Array) -> Array:
        """Return the bucket of each of `keys`. An absent key is stored under its index."""
        table = self._buckets
        hashes = keys[0] * HASH_MULTIPLIER
        for word in keys[1:]:
            hashes = (hashes + (hashes >> 29) + word) * HASH_MULTIPLIER
        # The low bits of a key are mostly zero, so a second round mixes the high bits.
        hashes = (hashes ^ hashes >> 32) * HASH_MULTIPLIER
        buckets: Array = hashes >> (65 - len(table).bit_length()) & (len(table) - 1)
        pending, probes = np.arange(len(buckets)), buckets
        while True:
            occupants = table.take(probes)
            table[probes] = np.where(occupants == EMPTY, indices, occupants)
            differences = self._keys.take(table.take(probes), axis=1) != keys
            is_collision = differences[0] if len(keys) == 1 else differences.any(axis=0)
            collisions = is_collision.nonzero()[0]
            if not len(collisions):
                return buckets
            pending, indices = pending[collisions], indices[collisions]
            keys = keys.take(collisions, axis=1)
            buckets[pending] = probes = (probes[collisions] + 1) & (len(table) - 1)
