"""The counters behind rate limits. They are in the database, so all web processes share them.

A class behind one address updates one row, and a commit for each request would double the writes
of a save. Each process therefore counts in memory, and one thread writes the sums in batches
(write-behind). A process sees its own usage at once, and that of others within two intervals.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from django import db
from django.db.models import F
from django.utils import timezone

from mdpsite.server.models import UsageCounter
from mdpsite.server.transactions import open_write_transaction, release_pooled_connection

logger = logging.getLogger(__name__)

FLUSH_INTERVAL_SECONDS = 0.5


class CounterKey(NamedTuple):
    digest: str
    expires_at: datetime


class UsageCounters:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._flush_lock = threading.Lock()
        self._stored_totals: dict[CounterKey, int] = {}
        self._pending_amounts: Counter[CounterKey] = Counter()
        self._is_flushing = False

    def get_total(self, key: CounterKey) -> int:
        """Return the total of the counter `key`. Only a counter not used recently takes a query.

        Raises:
            django.db.Error: The database failed.
        """
        with self._lock:
            if key in self._stored_totals:
                return self._stored_totals[key] + self._pending_amounts[key]
        stored_total = _read_totals([key])[key]
        with self._lock:
            self._start_flush_thread()
            return self._stored_totals.setdefault(key, stored_total) + self._pending_amounts[key]

    def add_amount(self, key: CounterKey, amount: int) -> None:
        with self._lock:
            self._pending_amounts[key] += amount
            self._start_flush_thread()

    def flush_amounts(self) -> None:
        """Write the pending amounts, refresh their totals, and evict the other cached totals."""
        with self._flush_lock:
            with self._lock:
                amounts = self._pending_amounts.copy()
            totals = _write_amounts(amounts) if amounts else {}
            with self._lock:
                self._stored_totals = totals
                self._pending_amounts.subtract(amounts)
                self._pending_amounts = Counter(
                    {key: amount for key, amount in self._pending_amounts.items() if amount}
                )
        release_pooled_connection()

    def _start_flush_thread(self) -> None:
        """Call it with `_lock` held."""
        if not self._is_flushing:
            self._is_flushing = True
            threading.Thread(target=self._run_flush_loop, name="usage", daemon=True).start()

    def _run_flush_loop(self) -> None:
        is_active = True
        while is_active:
            time.sleep(FLUSH_INTERVAL_SECONDS)
            self.flush_amounts()
            with self._lock:
                is_active = self._is_flushing = bool(self._stored_totals or self._pending_amounts)
        # Not earlier: SQLite checkpoints whenever its last connection closes, with several fsyncs.
        db.connection.close()


def _read_totals(keys: Collection[CounterKey]) -> dict[CounterKey, int]:
    counters = UsageCounter.objects.filter(digest__in=[key.digest for key in keys])
    totals = dict(counters.values_list("digest", "total"))
    return {key: totals.get(key.digest, 0) for key in keys}


def _write_amounts(amounts: Mapping[CounterKey, int]) -> dict[CounterKey, int]:
    """Add `amounts` and return the new totals. If the database fails, they are discarded."""
    try:
        with open_write_transaction():
            # In a fixed order, so that two processes cannot deadlock.
            for key in sorted(amounts):
                _increment_counter(key, amounts[key])
            return _read_totals(amounts)
    except db.Error as error:
        logger.error("The usage of rate limits could not be stored: %s", error)
        db.connection.close()
        return {}


def _increment_counter(key: CounterKey, amount: int) -> None:
    """Add `amount` atomically. Creating a counter also deletes the expired ones."""
    while not UsageCounter.objects.filter(digest=key.digest).update(total=F("total") + amount):
        UsageCounter.objects.filter(expires_at__lte=timezone.now()).delete()
        UsageCounter.objects.bulk_create([UsageCounter(**key._asdict())], ignore_conflicts=True)


USAGE_COUNTERS = UsageCounters()
