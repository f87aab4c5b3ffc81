"""Presence counts: the sum of the subscriber counts that each web process reports per room."""

import logging
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import timedelta

from django import db
from django.db.models import Q, Sum
from django.db.models.functions import Now

from mdpsite.classroom.models import PresenceReport
from mdpsite.server.keys import generate_token
from mdpsite.server.transactions import open_write_transaction

logger = logging.getLogger(__name__)

# Measured by the database's clock, because hosts' clocks can be skewed.
REPORT_TTL = timedelta(seconds=15)
REPORT_INTERVAL_SECONDS = 5


def count_subscribers(room_id: str) -> int:
    reports = PresenceReport.objects.filter(room_id=room_id, expires_at__gte=Now())
    return int(reports.aggregate(total=Sum("subscriber_count", default=0))["total"])


class PresenceReporter:
    """Writes this process's counts from a dedicated thread, because a write can block on a lock."""

    def __init__(self) -> None:
        self.reported_counts: Mapping[str, int] = {}
        self._reported_at = 0.0
        self._process_id = generate_token()
        self._executor = ThreadPoolExecutor(1, "presence")
        self._pending_write: Future[None] | None = None

    def report_counts(self, subscriber_counts: Mapping[str, int]) -> None:
        """Write `subscriber_counts` (by room id) if they changed or a refresh is due."""
        is_refresh_due = (
            subscriber_counts and time.monotonic() - self._reported_at > REPORT_INTERVAL_SECONDS
        )
        is_idle = self._pending_write is None or self._pending_write.done()
        if is_idle and (is_refresh_due or subscriber_counts != self.reported_counts):
            self.reported_counts, self._reported_at = subscriber_counts, time.monotonic()
            self._pending_write = self._executor.submit(self._write_counts, subscriber_counts)

    def clear_counts(self) -> None:
        """Delete the counts at shutdown, so that reconnecting clients are not counted twice."""
        if self.reported_counts:
            self._executor.submit(self._write_counts, {}).result()

    def _write_counts(self, subscriber_counts: Mapping[str, int]) -> None:
        shared_fields = {"process": self._process_id, "expires_at": Now() + REPORT_TTL}
        try:
            with open_write_transaction():
                PresenceReport.objects.filter(
                    Q(process=self._process_id) | Q(expires_at__lt=Now())
                ).delete()
                PresenceReport.objects.bulk_create(
                    PresenceReport(room_id=room, subscriber_count=count, **shared_fields)
                    for room, count in subscriber_counts.items()
                )
        except db.Error as error:
            logger.error("The subscriber counts could not be stored: %s", error)
        finally:
            db.connection.close()
