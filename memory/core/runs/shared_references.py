"""Stores the references of receipts compactly, and deletes them once no receipt needs them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from uuid import UUID

from django.db.models import Exists, OuterRef
from django.utils import timezone
from pydantic_core import to_json

from memory.core.changes import in_chunks
from memory.core.snapshot.current import last_made_snapshot
from memory.models import Receipt, References, Scope, SharedReferences
from memory.models.receipt import numbers_in

# After a worker has stored a row, it assumes for a minute that the row exists. This must be longer than that.
_KEEP_UNUSED_REFERENCES = timedelta(minutes=5)
# A reference to a memory takes about this many bytes when it is written out, and 2 when a base row lists it.
_REFERENCE_BYTES = 25
# A receipt with no more references than this writes them all out.
_MOST_WITHOUT_A_BASE = 15


@dataclass
class _LatestBase:
    """The base row that this worker uses for a scope."""

    row: SharedReferences | None = None
    # The bytes that receipts have spent on references which the row lacks.
    wasted: int = 0


@lru_cache(maxsize=256)
def _latest_base(scope_id: UUID) -> _LatestBase:
    return _LatestBase()


def rows_for(receipt: Receipt, now: datetime) -> list[SharedReferences]:
    """The row that stores the receipt's references, followed by its base row if it has one.

    Always save the base row too. It may be new, or the clean-up may have deleted it or be about to.
    """
    references = receipt.references
    named = {*references["entries"], *references.get("omitted", ())}
    base = _base_for(receipt.scope, named) if len(named) > _MOST_WITHOUT_A_BASE else None
    row = SharedReferences(
        id=receipt.shared_id, scope_id=receipt.scope_id, packed=references.packed(base), used_at=now
    )
    if not base:
        return [row]
    row.base, base.used_at = base.pk, now
    return [row, base]


def _base_for(scope: Scope, named: set[tuple[str, int, bool, bool]]) -> SharedReferences:
    """Returns the base row to use. A new one lists the memories that this worker knows, so that it lasts.

    Receipts write out the references that the base row lacks. Once those add up to the row's own size, a new
    row is cheaper.
    """
    latest = _latest_base(scope.pk)
    if latest.row:
        latest.wasted += _REFERENCE_BYTES * len(set(map(to_json, named)).difference(numbers_in(latest.row)))
    if not latest.row or latest.wasted > len(latest.row.packed):
        # Do not query the memories, because this runs in the transaction that stores receipts. SQLite's
        # driver lets other threads run after every row, so beside a busy thread the query would hold the
        # write lock for seconds. An incomplete list only costs a few bytes.
        snapshot = last_made_snapshot(scope)
        entries = [*snapshot.memories, *snapshot.notes.values()] if snapshot else []
        active = {entry.reference for entry in entries}
        listed = References(entries=sorted(named | active))
        latest.row = SharedReferences(id=listed.id_in(scope.pk), scope_id=scope.pk, packed=listed.packed())
        latest.wasted = 0
    return latest.row


def drop_unused(**filters: UUID) -> None:
    """Deletes the rows that neither a receipt nor another row needs."""
    in_use = Exists(Receipt.objects.filter(shared=OuterRef("pk")))
    is_base = Exists(SharedReferences.objects.filter(base=OuterRef("pk")))
    too_old = timezone.now() - _KEEP_UNUSED_REFERENCES
    unused = SharedReferences.objects.filter(~in_use, ~is_base, used_at__lt=too_old, **filters)
    for ids in in_chunks(list(unused.values_list("pk", flat=True))):
        # The statement that deletes repeats the conditions, since a row may be back in use by now.
        unused.filter(pk__in=ids).delete()
