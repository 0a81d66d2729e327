"""Stores what a read request records, such as a receipt or a key's last use, without delaying it long.

Each worker has one thread that commits the queued writes in batches. By default a request waits for that
commit, unless a long write holds the database's lock. Then it goes on, and its write is stored later.
"""

import atexit
import logging
import sqlite3
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from django.db import OperationalError, connection, transaction

from memory.database.direct_sql import execute

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
Store = Callable[[Sequence[Item]], None]

MOST_WAITING = 10_000
# A write that no request waits for stays queued this long, so that it can share a commit with others.
GATHERING_SECONDS = 0.25
# Requests stop waiting for their writes once the database has been locked for this long.
LOCK_WAIT_SECONDS = 0.2
_WRITES_PER_COMMIT = 100
# A longer queue means that a long write is blocking it, so further requests do not wait at all.
_MOST_WAITED_FOR = 200
_SECONDS_TO_STOP = 25
# PostgreSQL's error codes for a lock timeout and for a deadlock.
_POSTGRESQL_BUSY = {"55P03", "40P01"}


@dataclass
class _Write:
    store: Store[Any]
    name: Hashable
    item: Any
    # Set when the request that queued this write may go on.
    released: threading.Event = field(default_factory=threading.Event)
    error: Exception | None = None


_changed = threading.Condition()
# Oldest first. Each stays until it is committed, so it is always here or in the database.
_waiting: dict[Hashable, _Write] = {}
_thread: threading.Thread | None = None
_stopping = False


def write(store: Store[Item], name: Hashable, item: Item, *, wait: bool = True) -> None:
    """Queues the item for `store`, unless one with that name is already queued.

    After a failed commit, `store` is called again with the same item.
    Raises OperationalError if the queue is full and, with `wait`, whatever `store` or the commit raised.
    """
    global _thread
    if connection.in_atomic_block:
        # Another connection would not see this transaction's rows, and might wait for it.
        with transaction.atomic():
            store([item])
        return
    with _changed:
        if len(_waiting) >= MOST_WAITING:
            raise OperationalError("Too many writes are waiting for the database.")
        own = _waiting.setdefault((store, name), _Write(store, name, item))
        if not wait or len(_waiting) > _MOST_WAITED_FOR:
            own.released.set()
        if not (_thread and _thread.is_alive()):
            _thread = threading.Thread(target=_run, name="background writes", daemon=True)
            _thread.start()
        if wait or len(_waiting) in (1, _WRITES_PER_COMMIT):
            _changed.notify()
    own.released.wait()
    if own.error:
        raise own.error


def waiting(store: Store[Item]) -> list[Item]:
    """The queued items, oldest first. Call this before querying the database, so that none is missed."""
    with _changed:
        return [each.item for each in _waiting.values() if each.store is store]


def queue_size() -> int:
    return len(_waiting)


@atexit.register
def flush() -> None:
    """Writes what is waiting and ends the thread. The next write starts another."""
    global _stopping
    with _changed:
        _stopping, thread = True, _thread
        _changed.notify()
    if thread:
        thread.join(_SECONDS_TO_STOP)
    _stopping = False
    if _waiting:
        logger.error("%d receipts and uses of keys are not stored: the database stayed busy.", len(_waiting))


def _run() -> None:
    busy_since = None
    while batch := _next_batch(is_retry=busy_since is not None):
        if _store_batch(batch):
            busy_since = None
            continue
        busy_since = busy_since or time.monotonic()
        is_long = time.monotonic() - busy_since > LOCK_WAIT_SECONDS
        with _changed:
            for each in islice(_waiting.values(), _MOST_WAITED_FOR if is_long else 0):
                each.released.set()
            # Retry here: SQLite's own wait sleeps longer each time, so other writers would always win.
            _changed.wait(0.05 if is_long else 0.001)


def _next_batch(*, is_retry: bool) -> list[_Write]:
    """Waits for queued writes. Returns an empty list when the thread should stop."""
    global _thread
    with _changed:
        _changed.wait_for(lambda: _waiting or _stopping)
        _changed.wait_for(lambda: is_retry or _is_due(), GATHERING_SECONDS)
        if not _waiting:
            _thread = None
            connection.close()
        return list(islice(_waiting.values(), _WRITES_PER_COMMIT))


def _is_due() -> bool:
    """Whether to commit now, without gathering more writes."""
    if _stopping or len(_waiting) >= _WRITES_PER_COMMIT:
        return True
    return not all(each.released.is_set() for each in _waiting.values())


def _store_batch(batch: Sequence[_Write], may_retry: bool = True) -> bool:
    """Commits the batch, and gives each write its result. Returns False if the database is locked."""
    failure = None
    try:
        _commit(batch)
    except Exception as error:
        if _is_busy(error):
            return False
        if may_retry:
            # The connection may have been cut while it was idle.
            if connection.connection and not connection.is_usable():
                connection.close()
            # An error that is not the database's may come from a single write, so retry each alone.
            parts = [batch] if isinstance(error, OperationalError) else [[each] for each in batch]
            return all(_store_batch(part, may_retry=False) for part in parts)
        failure = error
    with _changed:
        for each in batch:
            del _waiting[each.store, each.name]
            if not each.released.is_set():
                each.error = failure
                each.released.set()
            elif failure:
                logger.warning("A queued write was dropped: %s.", type(failure).__name__)
    return True


def _commit(batch: Sequence[_Write]) -> None:
    """Commits without syncing to disk. That survives a killed process, but a power cut may lose it."""
    by_store = defaultdict(list)
    for each in batch:
        by_store[each.store].append(each.item)
    if connection.connection is None and connection.vendor == "sqlite":
        execute("PRAGMA busy_timeout = 0")
        execute("PRAGMA synchronous = NORMAL")
    with transaction.atomic():
        if connection.vendor == "postgresql":
            # SET LOCAL, so that a connection pooler cannot pass these on to a write that must be durable.
            execute("SET LOCAL synchronous_commit = off; SET LOCAL lock_timeout = '50ms'")
        for store, items in by_store.items():
            store(items)


def _is_busy(error: Exception) -> bool:
    cause = error.__cause__
    is_locked = getattr(cause, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
    return is_locked or getattr(cause, "sqlstate", "") in _POSTGRESQL_BUSY
