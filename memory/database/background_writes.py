"""What a read leaves behind, such as its receipt or its key's last use, written without holding it up.

One thread of each worker writes them, all that have gathered in one commit. A reader waits for that commit,
unless a long writer is in the way: then its write stays in the queue and follows.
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
# Whoever holds the lock for longer is a long writer.
PATIENCE_SECONDS = 0.2
_WRITES_A_COMMIT = 100
# Only a long writer leaves more, and no reader waits behind those.
_MOST_WAITED_FOR = 200
_SECONDS_TO_STOP = 25
# A lock that was not granted in time, and a deadlock.
_POSTGRESQL_BUSY = {"55P03", "40P01"}


@dataclass
class _Write:
    store: Store[Any]
    name: Hashable
    item: Any
    # Set when its reader may go on.
    answered: threading.Event = field(default_factory=threading.Event)
    error: Exception | None = None


_changed = threading.Condition()
# Oldest first. Each stays until it is committed, so it is always here or in the database.
_waiting: dict[Hashable, _Write] = {}
_thread: threading.Thread | None = None
_stopping = False


def write(store: Store[Item], name: Hashable, item: Item) -> None:
    """Has `store` write the item, unless one of that name is waiting. It may be called with an item again.

    Raises what `store` or the commit raised, or OperationalError when the queue is full.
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
        if len(_waiting) > _MOST_WAITED_FOR:
            own.answered.set()
        if not (_thread and _thread.is_alive()):
            _thread = threading.Thread(target=_run, name="side writes", daemon=True)
            _thread.start()
        _changed.notify()
    own.answered.wait()
    if own.error:
        raise own.error


def waiting(store: Store[Item]) -> list[Item]:
    """Oldest first. Ask before reading the database, where some of them may be by then."""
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
    while batch := _next_batch():
        if _settle(batch):
            busy_since = None
            continue
        busy_since = busy_since or time.monotonic()
        is_long = time.monotonic() - busy_since > PATIENCE_SECONDS
        with _changed:
            for each in islice(_waiting.values(), _MOST_WAITED_FOR if is_long else 0):
                each.answered.set()
            # SQLite's own wait sleeps ever longer, and so loses its turn to every other writer.
            _changed.wait(0.05 if is_long else 0.001)


def _next_batch() -> list[_Write]:
    """Empty when the thread is to end."""
    global _thread
    with _changed:
        _changed.wait_for(lambda: _waiting or _stopping)
        if not _waiting:
            _thread = None
            connection.close()
        return list(islice(_waiting.values(), _WRITES_A_COMMIT))


def _settle(batch: Sequence[_Write], again: bool = True) -> bool:
    """False if a writer is in the way. Otherwise each is stored, or has its error."""
    failure = None
    try:
        _commit(batch)
    except Exception as error:
        if _is_busy(error):
            return False
        if again:
            # The connection may have been cut while it was idle.
            if connection.connection and not connection.is_usable():
                connection.close()
            # Any other error may be one write's alone.
            parts = [batch] if isinstance(error, OperationalError) else [[each] for each in batch]
            return all(_settle(part, again=False) for part in parts)
        failure = error
    with _changed:
        for each in batch:
            del _waiting[each.store, each.name]
            if not each.answered.is_set():
                each.error = failure
                each.answered.set()
            elif failure:
                logger.warning("A write that had waited was dropped: %s.", type(failure).__name__)
    return True


def _commit(batch: Sequence[_Write]) -> None:
    """With no sync to disk: it outlasts the process being killed, but a power cut may take the last ones."""
    by_store = defaultdict(list)
    for each in batch:
        by_store[each.store].append(each.item)
    if connection.connection is None and connection.vendor == "sqlite":
        execute("PRAGMA busy_timeout = 0")
        execute("PRAGMA synchronous = NORMAL")
    with transaction.atomic():
        if connection.vendor == "postgresql":
            # Local, so that a pooler cannot hand these on to a write that has to last.
            execute("SET LOCAL synchronous_commit = off; SET LOCAL lock_timeout = '50ms'")
        for store, items in by_store.items():
            store(items)


def _is_busy(error: Exception) -> bool:
    cause = error.__cause__
    is_locked = getattr(cause, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
    return is_locked or getattr(cause, "sqlstate", "") in _POSTGRESQL_BUSY
