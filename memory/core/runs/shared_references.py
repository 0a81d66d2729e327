"""Stores what receipts refer to in little room, and deletes it once no receipt needs it."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef
from django.db.models.functions import Coalesce
from django.utils import timezone

from memory.common.vocabulary import ReceiptKind
from memory.core.changes import in_chunks
from memory.models import Receipt, SharedReferences

# Keep unused shared references well over a minute, as a worker assumes for that long that they exist.
_KEEP_UNUSED_REFERENCES = timedelta(minutes=5)
_SMALL_BYTES = 400
_RECEIPTS_SEARCHED = 100
_BASES_TRIED = 5


def rows_for(receipt: Receipt, now: datetime) -> list[SharedReferences]:
    """Most briefings are much like a recent one, so only the difference from that one is stored.

    Its row is then returned too. Storing it again marks it as used, so that no sweep deletes it meanwhile.
    """
    references = receipt.references
    row = SharedReferences(
        id=receipt.shared_id, scope_id=receipt.scope_id, used_at=now, packed=references.packed()
    )
    if receipt.kind != ReceiptKind.BRIEFING or len(row.packed) < _SMALL_BYTES:
        return [row]
    recent = Receipt.objects.filter(scope=receipt.scope_id).order_by("-created_at")
    found = recent.values_list("kind", Coalesce("shared__base", "shared__id"))[:_RECEIPTS_SEARCHED]
    ids = list(dict.fromkeys(pk for kind, pk in found if kind == ReceiptKind.BRIEFING and pk != row.pk))
    tried = {
        base: references.packed(base) for base in SharedReferences.objects.filter(pk__in=ids[:_BASES_TRIED])
    }
    best = min(tried, key=lambda base: len(tried[base]), default=None)
    if not best or len(tried[best]) > len(row.packed) / 3:
        return [row]
    row.base, row.packed, best.used_at = best.pk, tried[best], now
    return [row, best]


def drop_unused(**filters: UUID) -> None:
    in_use = Exists(Receipt.objects.filter(shared=OuterRef("pk")))
    is_base = Exists(SharedReferences.objects.filter(base=OuterRef("pk")))
    too_old = timezone.now() - _KEEP_UNUSED_REFERENCES
    unused = SharedReferences.objects.filter(~in_use, ~is_base, used_at__lt=too_old, **filters)
    for ids in in_chunks(list(unused.values_list("pk", flat=True))):
        # The statement that deletes repeats the conditions, since a row may be back in use by now.
        unused.filter(pk__in=ids).delete()
