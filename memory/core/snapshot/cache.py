"""What a worker keeps in memory between requests, within the operator's `CARRYOVER_INDEX_BYTES`."""

import logging
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from django.conf import settings
from django.core.signals import request_finished, request_started

logger = logging.getLogger(__name__)

Value = TypeVar("Value")

# Enough for a project, its organization, and the values that are computed from them.
_KEPT_FOR_A_REQUEST = 12


def estimated_bytes(items: int, characters: int = 0) -> int:
    """Roughly the memory that this many small objects take, with this much text in them."""
    return 600 * items + 7 * characters


class Cache:
    """Evicts what was used longest ago. A request that is still using an evicted value can finish with it."""

    def __init__(self) -> None:
        self.bytes = self.evictions = 0
        self._lock = threading.Lock()
        self._kept = OrderedDict[Hashable, tuple[object, int]]()
        # Every value that is still in use, so that concurrent requests share even one that does not fit.
        self._alive = WeakValueDictionary[Hashable, Any]()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            if (value := self._alive.get(key)) is None:
                value = self._alive[key] = make()
            if key in self._kept:
                self._kept.move_to_end(key)
        if _request.used is not None and value not in _request.used:
            _request.used.append(value)
        return cast(Value, value)

    def keep(self, key: Hashable, value: object, size: int) -> None:
        """A value that exceeds the whole budget is not kept, and evicts nothing."""
        # Freeing a large index is slow. This list delays that until the lock has been released.
        evicted = []
        with self._lock:
            if self._alive.get(key) is not value:
                return
            self.bytes -= self._kept.pop(key, (None, 0))[1]
            if fits(size):
                self._kept[key] = (value, size)
                self.bytes += size
            else:
                evicted.append((value, size))
            while not fits(self.bytes):
                evicted.append(self._kept.popitem(last=False)[1])
                self.bytes -= evicted[-1][1]
        for _, freed in evicted:
            note_eviction(freed)


class _Request(threading.local):
    """Refers to the values that this request has used, so that it loads none twice under a small budget."""

    used: deque[object] | None = None

    def start(self, **_: Any) -> None:
        self.used = deque(maxlen=_KEPT_FOR_A_REQUEST)

    def finish(self, **_: Any) -> None:
        self.used = None


_cache, _request = Cache(), _Request()
request_started.connect(_request.start)
request_finished.connect(_request.finish)


class _Box:
    """Wraps a value, because the cache needs weak references and tuples do not support them."""

    value: Any = None


def refreshed(key: Hashable, refresh: Callable[[Value | None], Value], size: Callable[[Value], int]) -> Value:
    """Keep a value across writes, for one that is too costly to compute again for each snapshot.

    `refresh` gets the previous value, or None, and returns either that or an up-to-date replacement.
    """
    box = _cache.get(key, _Box)
    previous = box.value
    if (value := refresh(previous)) is not previous:
        box.value = value
        _cache.keep(key, box, size(value))
    return value


def note_eviction(size: int) -> None:
    """Counts every eviction. It logs the first ten and then one in a hundred, so as not to flood the log."""
    _cache.evictions += 1
    if _cache.evictions <= 10 or _cache.evictions % 100 == 0:
        message = "Evicted an index of %d bytes (%d so far). Raise CARRYOVER_INDEX_BYTES if this is frequent."
        logger.warning(message, size, _cache.evictions)


def evictions() -> int:
    return _cache.evictions


def fits(size: int) -> bool:
    return bool(size <= settings.INDEX_BYTES)


def get(key: Hashable, make: Callable[[], Value]) -> Value:
    """A new value is freed after use, unless `keep` is then called with its size."""
    return _cache.get(key, make)


def keep(key: Hashable, value: object, size: int) -> None:
    _cache.keep(key, value, size)


def bytes_held() -> int:
    return _cache.bytes


def forget_all() -> None:
    global _cache
    _cache = Cache()
