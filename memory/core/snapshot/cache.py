"""What a worker keeps between requests, within the operator's budget in bytes."""

import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from django.conf import settings
from django.core.signals import request_finished, request_started

Kept = TypeVar("Kept")

# Enough for a project, its organization, and what is worked out from them.
_KEPT_FOR_A_REQUEST = 8


class Cache:
    """What was used longest ago goes first. Whoever still works with it then keeps it to the end."""

    def __init__(self) -> None:
        self.bytes = 0
        self._lock = threading.Lock()
        self._kept = OrderedDict[Hashable, tuple[object, int]]()
        # So that requests share one copy even of what does not fit.
        self._alive = WeakValueDictionary[Hashable, Any]()

    def get(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        with self._lock:
            if (value := self._alive.get(key)) is None:
                value = self._alive[key] = make()
            if key in self._kept:
                self._kept.move_to_end(key)
        if _request.used is not None and value not in _request.used:
            _request.used.append(value)
        return cast(Kept, value)

    def keep(self, key: Hashable, value: object, size: int) -> None:
        """What is past the budget by itself pushes out nothing else."""
        # Freeing a large index takes a while, so that happens on return, outside the lock.
        dropped = []
        with self._lock:
            if self._alive.get(key) is not value:
                return
            self.bytes -= self._kept.pop(key, (None, 0))[1]
            if fits(size):
                self._kept[key] = (value, size)
                self.bytes += size
            while not fits(self.bytes):
                dropped.append(self._kept.popitem(last=False)[1])
                self.bytes -= dropped[-1][1]


class _Request(threading.local):
    """Holds what this request used last, so that it loads nothing twice however small the budget."""

    used: deque[object] | None = None

    def start(self, **_: Any) -> None:
        self.used = deque(maxlen=_KEPT_FOR_A_REQUEST)

    def finish(self, **_: Any) -> None:
        self.used = None


_cache, _request = Cache(), _Request()
request_started.connect(_request.start)
request_finished.connect(_request.finish)


def fits(size: int) -> bool:
    return bool(size <= settings.INDEX_BYTES)


def kept(key: Hashable, make: Callable[[], Kept]) -> Kept:
    """It lasts beyond its use only if `keep` is then told its size."""
    return _cache.get(key, make)


def keep(key: Hashable, value: object, size: int) -> None:
    _cache.keep(key, value, size)


def bytes_held() -> int:
    """By this worker."""
    return _cache.bytes


def forget_all() -> None:
    global _cache
    _cache = Cache()
