"""The periodic clean-up of whatever is too old or too numerous, including in projects that nobody uses."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.db.models import Count, Exists, F, OuterRef, Q
from django.utils import timezone

from accounts.actor import for_server
from memory.common import limits
from memory.common.refusals import NotFound
from memory.common.vocabulary import ArchiveReason, FindingStatus, Status
from memory.core.access import Need, organization_scope
from memory.core.changes import Change, in_chunks, writing
from memory.core.files import file_records
from memory.core.files.overflow import drop_surplus_archives
from memory.core.memories import expiry, records
from memory.core.runs import counting, surplus
from memory.core.similarity import pairs
from memory.core.storage import empty_write_ahead_log
from memory.core.visibility import trash_cutoff
from memory.models import (
    Action,
    CodeMap,
    DailySent,
    DailyUse,
    Event,
    Finding,
    Flag,
    KnowledgeFile,
    Memory,
    Scope,
    SentHistory,
)

# Rows are removed in batches of this size, so that a scope's lock is held only briefly.
ROWS_A_WRITE = 200


def sweep() -> None:
    """Several workers may sweep at once, because the rows to remove are chosen under the scope's lock."""
    for scope in Scope.objects.filter(next_expiry__lte=timezone.now()).select_related("organization"):
        with suppress(NotFound):
            expiry.archive_expired(scope)
    cutoff = trash_cutoff()
    long_ago = timezone.now() - timedelta(days=limits.SETTLED_DAYS)
    changed_since = Exists(Event.objects.filter(subject_id=OuterRef("pk"), created_at__gte=long_ago))
    trimmed = Q(~changed_since, status=Status.ARCHIVED, archive_reason=ArchiveReason.TRIMMED)
    memories = Memory.objects.filter(Q(status=Status.TRASHED, trashed_at__lt=cutoff) | trimmed)
    files = KnowledgeFile.objects.filter(trashed_at__lt=cutoff).defer("content")
    archives = KnowledgeFile.objects.filter(path__startswith="archive/", author="", trashed_at=None)
    crowded = archives.values("scope").annotate(count=Count("pk")).filter(count__gt=limits.ARCHIVE_FILES)

    def expire(change: Change, scope: Scope) -> None:
        records.destroy(change, list(memories.filter(scope=scope)[:ROWS_A_WRITE]), Action.EXPIRE)
        file_records.destroy(change, list(files.filter(scope=scope)[:ROWS_A_WRITE]), Action.EXPIRE)
        drop_surplus_archives(change, scope)

    due = {row["scope"] for rows in (memories, files) for row in rows.values("scope").distinct()}
    due.update(row["scope"] for row in crowded)
    for scope in Scope.objects.filter(pk__in=due).select_related("organization"):
        _until_done(scope, expire)

    oldest_day = counting.first_day(limits.INSIGHT_DAYS_KEPT)
    for expired in (
        *(model.with_trash.filter(trashed_at__lt=cutoff) for model in (Finding, CodeMap)),
        *(model.objects.filter(day__lt=oldest_day) for model in (DailyUse, DailySent)),
        SentHistory.objects.filter(last_day__lt=oldest_day),
        # A dismissed finding stays, because it is the answer to a question that an agent may ask again.
        Finding.objects.filter(status=FindingStatus.RESOLVED, updated_at__lt=long_ago),
        # So does a flag on a memory's current version, because it keeps the same flag from being raised.
        Flag.objects.filter(decision__created_at__lt=long_ago, memory_version__lt=F("memory__version")),
    ):
        # Check with a read first, to avoid taking SQLite's write lock when there is nothing to delete.
        if expired.exists():
            expired.delete()
    counting.move_counts_to_history()
    surplus.drop_surplus()
    for scope in Scope.objects.filter(version__gt=limits.WRITES_KEPT).select_related("organization"):
        with suppress(NotFound):
            _drop_old_events(scope)
    empty_write_ahead_log()


def _drop_old_events(scope: Scope) -> None:
    """Keeps the events that imports and exports still read: a memory's origin and a file's deletion."""
    last = scope.version - limits.WRITES_KEPT
    of_memory = Exists(Memory.objects.filter(pk=OuterRef("subject_id")))
    of_file = Exists(KnowledgeFile.objects.filter(pk=OuterRef("subject_id")))
    needed = Q(of_memory, action__in=[Action.IMPORT, Action.MOVE]) | Q(of_file, before__trashed=True)
    cutoff = timezone.now() - timedelta(days=limits.EVENT_DAYS)
    old = scope.events.filter(scope_version__lte=last, created_at__lt=cutoff)
    due = list(old.exclude(pk__in=old.filter(needed).values("pk")).values_list("pk", flat=True))
    if not due:
        return
    # Duplicates and conflicts are found by reading events, so do that before the events are deleted.
    behind = Q(pk=scope.pk, compared_version__lt=last)
    if scope.is_organization:
        behind |= Q(project__isnull=False, compared_inherited_version__lt=last)
    above = organization_scope(for_server(scope.organization))
    for each in Scope.objects.filter(behind, organization=scope.organization):
        pairs.catch_up([each] if each.is_organization else [above, each])
    for ids in in_chunks(due):
        Event.objects.filter(pk__in=ids).delete()


def _until_done(scope: Scope, step: Callable[[Change, Scope], None]) -> None:
    # The project may be deleted meanwhile.
    with suppress(NotFound):
        while True:
            with writing(for_server(scope.organization), Need.ADMINISTER, scope) as change:
                step(change, scope)
            if not change.events:
                return
