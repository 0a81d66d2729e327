"""Deletes the runs that have been idle longest, when a key or a project has too many."""

from collections import Counter
from itertools import accumulate
from uuid import UUID

from django.db import transaction

from memory.common import limits
from memory.core.changes import in_chunks
from memory.core.runs import shared_references
from memory.models import Run

# Requests wait while runs are deleted, so a larger surplus is left to the hourly clean-up.
_MOST_DELETED_IN_A_REQUEST = 500

# How many runs this worker has started since it last looked for surplus ones, by (scope, key or None).
_started: Counter[tuple[UUID, UUID | None]] = Counter()


def note_new_run(scope_id: UUID, key_id: UUID) -> None:
    """Looking for surplus runs reads all of them, so it is done only after a number of new runs."""
    for key in (key_id, None):
        most_runs, _ = _limits(key)
        _started[scope_id, key] += 1
        if _started[scope_id, key] >= min(most_runs // 20, 200):
            del _started[scope_id, key]
            if _drop_runs(scope_id, key, _MOST_DELETED_IN_A_REQUEST):
                shared_references.drop_unused(scope=scope_id)


def drop_surplus() -> None:
    """Deletes the runs that are past the limits, for every key and project."""
    keys = list(Run.objects.values_list("scope", "key").distinct())
    for scope_id, key_id in [*keys, *{(scope_id, None) for scope_id, _ in keys}]:
        _drop_runs(scope_id, key_id)
    shared_references.drop_unused()


def _limits(key_id: UUID | None) -> tuple[int, int]:
    """How many runs and receipts a project keeps of one key, or of all its keys if `key_id` is None."""
    if key_id:
        return limits.RUNS_PER_KEY, limits.RECEIPTS_PER_KEY
    return limits.RUNS_PER_PROJECT, limits.RECEIPTS_PER_PROJECT


def _drop_runs(scope_id: UUID, key_id: UUID | None, most: int | None = None) -> bool:
    """Deletes whole runs, keeping the most recently active. Returns whether there were any to delete."""
    most_runs, most_receipts = _limits(key_id)
    runs = Run.objects.filter(scope=scope_id).order_by("-active_at")
    runs = runs.filter(key=key_id) if key_id else runs
    totals = accumulate(runs.values_list("receipt_count", flat=True)[:most_runs])
    kept = next((n for n, total in enumerate(totals) if total > most_receipts), most_runs)
    surplus = list(runs.values_list("pk", flat=True)[kept:][:most])
    for ids in in_chunks(surplus):
        with transaction.atomic():
            # Lock them first, so that a receipt which is joining one is deleted too or starts a new run.
            locked = list(Run.objects.filter(pk__in=ids).select_for_update().values_list("pk", flat=True))
            Run.objects.filter(pk__in=locked).delete()
    return bool(surplus)
