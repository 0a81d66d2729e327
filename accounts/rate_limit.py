"""Limits each key's requests a minute. Each worker keeps its own count in memory, to avoid a query."""

import math
import threading
import time
from uuid import UUID

from django.conf import settings

from memory.common.refusals import RateLimited

WINDOW_SECONDS = 60

_lock = threading.Lock()
# For each key: when its current minute ends, and its requests so far. Only valid keys are counted.
_windows: dict[UUID, tuple[float, int]] = {}


def count_request(key_id: UUID) -> None:
    """Raises RateLimited if the key is over its limit. A key's minute starts with its first request."""
    limit = settings.RATE_LIMIT
    if not limit:
        return
    with _lock:
        now = time.monotonic()
        ends, used = _windows.get(key_id, (now, 0))
        if now >= ends:
            ends, used = now + WINDOW_SECONDS, 0
        _windows[key_id] = ends, used + 1
    if used >= limit:
        wait = math.ceil(ends - now)
        raise RateLimited(
            f"This API key is past its limit of {limit:,} requests a minute: try again in {wait} s.",
            retry_after=wait,
        )
