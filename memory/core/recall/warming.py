"""Loads what recall needs for the projects that were used lately, before any agent asks for it.

Indexing a large project takes longer than a hook waits. So a worker does it when it starts, and again after a
project has changed, even if another worker made the change. The same thread looks for duplicates and
conflicts after an import.
"""

import logging
import math
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from queue import Empty, SimpleQueue
from uuid import UUID

from django.db import InterfaceError, OperationalError, connection
from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.actor import Actor, for_server
from memory.common.limits import MIB
from memory.common.refusals import NotFound
from memory.common.rights import Right
from memory.common.vocabulary import Status
from memory.core.access import with_inherited
from memory.core.recall.indexes import PieceIndex
from memory.core.recall.serving import compose_recall
from memory.core.similarity import pairs
from memory.core.snapshot import cache
from memory.core.snapshot.scopes import locked
from memory.models import Event, Memory, Run, Scope

logger = logging.getLogger(__name__)

RECENT = timedelta(days=14)
# How often a worker looks for changes. A project must also have been left unchanged for this long, so that
# the work is not repeated after each step of an import or of a series of edits.
PAUSE = timedelta(seconds=5)
# Comparing this many memories, or this much text, takes about 2 s. A hook waits 3 s for its briefing.
MOST_MEMORIES_IN_BACKGROUND = 5_000
MOST_BYTES_IN_BACKGROUND = 4 * MIB

# The version that each scope had when this worker last warmed it, by the scope's id.
_warmed: dict[UUID, int] = {}
# The ids of the scopes that this worker has imported into, until `keep_warm` gets to them.
_imported: SimpleQueue[UUID] = SimpleQueue()
_thread_is_running = threading.Event()


def keep_warm() -> None:
    """Runs for ever, in a thread of each worker."""
    _thread_is_running.set()
    warm_up()
    while True:
        _compare_next_import(wait=PAUSE)
        warm_up(unchanged_for=PAUSE)


def _compare_next_import(wait: timedelta) -> None:
    with _surviving_errors(), suppress(Empty, Scope.DoesNotExist, NotFound):
        scope = _load(_imported.get(timeout=wait.total_seconds()))
        pairs.catch_up(with_inherited(_reader(scope), scope))


def compare_after_import(scopes: Sequence[Scope], written: Sequence[Memory]) -> None:
    """Starts the search for the duplicates and conflicts of the memories that an import wrote.

    A request that needs them waits until they are found. So the search is left to the background only if it
    is short enough for a briefing to wait for, and no earlier import is in the queue.
    """
    size = sum(memory.size for memory in written)
    is_short = len(written) <= MOST_MEMORIES_IN_BACKGROUND and size <= MOST_BYTES_IN_BACKGROUND
    if is_short and _thread_is_running.is_set() and _imported.empty():
        _imported.put(scopes[-1].pk)
    else:
        pairs.compare_after_write(scopes)


def warm_up(seconds: float = math.inf, unchanged_for: timedelta = timedelta()) -> None:
    """Indexes each recently used scope that this worker has not indexed at its present version.

    It begins no further scope after `seconds`, and skips any that changed less than `unchanged_for` ago.
    """
    deadline = time.monotonic() + seconds
    with _surviving_errors():
        for scope_id, version in _recently_used(unchanged_for):
            if _warmed.get(scope_id) != version and time.monotonic() < deadline:
                _warmed[scope_id] = version
                _warm(scope_id)


@contextmanager
def _surviving_errors() -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError):
        # The database is busy or out of reach, which requests report. Try every scope again next time.
        _warmed.clear()
        connection.close()
    except Exception:
        logger.exception("Preparing a project in the background failed. A request will do it when needed.")


def _load(scope_id: UUID) -> Scope:
    return Scope.objects.select_related("organization", "project").get(pk=scope_id)


def _reader(scope: Scope) -> Actor:
    return replace(for_server(scope.organization), rights=frozenset({Right.READ}))


def _warm(scope_id: UUID) -> None:
    """Builds the scope's indexes for recall, unless it has been deleted or the cache lacks the room."""
    with suppress(Scope.DoesNotExist, NotFound):
        scope = _load(scope_id)
        # The cached texts may yet get indexes for search, so allow for the cache doubling in size.
        if not cache.fits(2 * cache.bytes_held() + _bytes_needed(scope)):
            return
        # Most adds leave their pairs unstored, and so does an import if the server stops just after it.
        pairs.catch_up_if_free(with_inherited(_reader(scope), scope))
        if scope.is_organization:
            with locked([scope], lambda _, index: index.memories.build(PieceIndex)):
                return
        compose_recall(_reader(scope), scope, seen={})


def _bytes_needed(scope: Scope) -> int:
    """A generous estimate of the memory that the scope's texts and their index will take."""
    texts = scope.memories.filter(status=Status.ACTIVE), scope.files.filter(trashed_at=None)
    sizes = [size for rows in texts for size in rows.values_list("size", flat=True)]
    return cache.estimated_bytes(2 * len(sizes), 3 * sum(sizes) // 2)


def _recently_used(unchanged_for: timedelta) -> list[tuple[UUID, int]]:
    """The id and version of each scope that has lately had a run or a change, the latest run first.

    A scope that has had no run counts from its latest change.
    """
    now = timezone.now()
    run = Run.objects.filter(scope=OuterRef("pk")).order_by("-active_at").values("active_at")
    change = Event.objects.filter(scope=OuterRef("pk")).order_by("-scope_version").values("created_at")
    scopes = Scope.objects.alias(run_at=Subquery(run[:1]), changed_at=Subquery(change[:1]))
    is_recent = Q(run_at__gt=now - RECENT) | Q(changed_at__gt=now - RECENT)
    is_settled = Q(changed_at=None) | Q(changed_at__lte=now - unchanged_for)
    recent = scopes.filter(is_recent, is_settled).order_by(Coalesce("run_at", "changed_at").desc())
    return list(recent.values_list("pk", "version"))
