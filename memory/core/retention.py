"""Removing what is past its age or count, also where nobody writes any more."""

from collections.abc import Callable
from contextlib import suppress

from django.db.models import Count, Q, Sum
from django.utils import timezone

from accounts.actor import for_server
from accounts.refusals import NotFound
from memory.core.access import Need
from memory.core.briefings.receipts import drop_surplus_runs
from memory.core.changes import Change, writing
from memory.core.files import file_records
from memory.core.files.appending import drop_surplus_archives
from memory.core.memories import expiry, records
from memory.core.storage import empty_write_ahead_log
from memory.core.visibility import trash_cutoff
from memory.models import Action, KnowledgeFile, Memory, Receipt, Scope
from memory.rules import limits
from memory.rules.vocabulary import Status

# Keeps each hold of a scope's lock short.
ROWS_A_WRITE = 200


def sweep() -> None:
    """Any number may run at once: what goes is chosen again under the scope's lock."""
    for scope in Scope.objects.filter(next_expiry__lte=timezone.now()).select_related("organization"):
        with suppress(NotFound):
            expiry.archive_expired(scope)
    cutoff = trash_cutoff()
    memories = Memory.objects.filter(status=Status.TRASHED, trashed_at__lt=cutoff)
    files = KnowledgeFile.objects.filter(trashed_at__lt=cutoff).defer("content")
    archives = KnowledgeFile.objects.filter(path__startswith="archive/", trashed_at=None)
    crowded = archives.values("scope").annotate(count=Count("pk")).filter(count__gt=limits.ARCHIVE_FILES)

    def expire(change: Change, scope: Scope) -> None:
        records.destroy(change, list(memories.filter(scope=scope)[:ROWS_A_WRITE]), Action.EXPIRE)
        file_records.destroy(change, list(files.filter(scope=scope)[:ROWS_A_WRITE]), Action.EXPIRE)
        drop_surplus_archives(change, scope)

    due = {row["scope"] for rows in (memories, files) for row in rows.values("scope").distinct()}
    due.update(row["scope"] for row in crowded)
    for scope in Scope.objects.filter(pk__in=due).select_related("organization"):
        _until_done(scope, expire)

    runs = Receipt.objects.filter(first=None).values_list("key", "scope")
    counted = runs.annotate(runs=Count("*"), receipts=Sum("run_size"))
    for key_id, scope_id, *_ in counted.filter(
        Q(runs__gt=limits.RUNS_PER_KEY) | Q(receipts__gt=limits.RECEIPTS_PER_KEY)
    ):
        drop_surplus_runs(key_id, scope_id)
    empty_write_ahead_log()


def _until_done(scope: Scope, step: Callable[[Change, Scope], None]) -> None:
    # The project may be deleted meanwhile.
    with suppress(NotFound):
        while True:
            with writing(for_server(scope.organization), Need.ADMINISTER, scope) as change:
                step(change, scope)
            if not change.events:
                return
