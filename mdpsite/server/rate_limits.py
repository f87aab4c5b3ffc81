"""Fixed-window rate limits per client address, against disk exhaustion and room code guessing.

A class often shares one address, so solve, read and subscribe requests are not limited.
"""

import hashlib
import logging
import math
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from http import HTTPStatus
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest

from mdpsite.server.usage_counters import USAGE_COUNTERS, CounterKey
from solver.api.errors import ApiError

logger = logging.getLogger(__name__)

SECONDS_PER_HOUR = 3600
SECONDS_PER_DAY = 24 * SECONDS_PER_HOUR
# The size of a database row and its index entries, excluding the model.
ROW_OVERHEAD_BYTES = 500


@dataclass(frozen=True)
class RateLimit:
    name: str
    max_usage: int
    window_seconds: int

    def check_usage(self, request: HttpRequest) -> None:
        """Raise a 429 error if the client's usage in this window has reached `max_usage`."""
        if USAGE_COUNTERS.get_total(self._build_counter_key(request)) < self.max_usage:
            return
        logger.warning(
            "%s has reached the rate limit on %s.", _get_client_address(request), self.name
        )
        retry_after = math.ceil(self.window_seconds - time.time() % self.window_seconds)
        message = (
            f"Your network has reached this server's limit on {self.name}. "
            f"It resets in {math.ceil(retry_after / 60):,} min."
        )
        raise ApiError(HTTPStatus.TOO_MANY_REQUESTS, "rate-limit", message, retry_after)

    def record_usage(self, request: HttpRequest, amount: int = 1) -> None:
        """Add `amount` to the client's usage in this window."""
        if amount:
            USAGE_COUNTERS.add_amount(self._build_counter_key(request), amount)

    def _build_counter_key(self, request: HttpRequest) -> CounterKey:
        window_end = (time.time() // self.window_seconds + 1) * self.window_seconds
        identity = f"{self.name}/{window_end}/{_get_client_address(request)}"
        digest = hashlib.sha256(identity.encode()).hexdigest()
        return CounterKey(digest, datetime.fromtimestamp(window_end, UTC))


NEW_LINK_LIMIT = RateLimit("new diagrams and rooms", settings.MAX_LINKS_PER_HOUR, SECONDS_PER_HOUR)
STORAGE_LIMIT = RateLimit("storage", settings.MAX_STORED_BYTES_PER_DAY, SECONDS_PER_DAY)
# Separate from STORAGE_LIMIT, so that large diagrams on a campus network cannot block a submission.
SUBMISSION_STORAGE_LIMIT = RateLimit(
    "storage for submissions", settings.MAX_STORED_BYTES_PER_DAY, SECONDS_PER_DAY
)
WRONG_CODE_LIMIT = RateLimit(
    "wrong room codes", settings.MAX_WRONG_CODES_PER_HOUR, SECONDS_PER_HOUR
)


def charge_new_link(request: HttpRequest, size_bytes: int) -> None:
    """Record a new diagram or room of `size_bytes`, or raise a 429 error if a limit is reached."""
    NEW_LINK_LIMIT.check_usage(request)
    STORAGE_LIMIT.check_usage(request)
    NEW_LINK_LIMIT.record_usage(request)
    STORAGE_LIMIT.record_usage(request, size_bytes + ROW_OVERHEAD_BYTES)


def _get_client_address(request: HttpRequest) -> str:
    """Use REMOTE_ADDR, never a header: uvicorn has applied the headers of trusted proxies."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return "An unknown address"
    if isinstance(address, IPv6Address):
        # A single client can control a whole /64 prefix.
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)
