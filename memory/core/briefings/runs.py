"""Which runs were sent some notes."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet

from accounts.actor import Actor
from memory.core.briefings.receipts import list_receipts
from memory.models import Memory, Receipt, Scope

RECEIPTS_A_PAGE = 1_000
# A memory's "last sent" is written once a minute at most, by workers that may overtake each other.
_LAST_SENT_LAG = timedelta(minutes=5)


@dataclass(frozen=True)
class Delivery:
    receipt: Receipt
    notes: int


@dataclass(frozen=True)
class Deliveries:
    """Where some notes went, as far as one page of receipts tells. Newest first."""

    notes: int
    deliveries: list[Delivery]
    has_older: bool = False


def deliveries_of(actor: Actor, scope: Scope, found: QuerySet[Memory], page: int = 1) -> Deliveries:
    """Reads one page of the receipts from between the first note's writing and the last one's sending."""
    notes = list(found.values_list("pk", "created_at", "last_sent__at"))
    sent = [note for note in notes if note[2]]
    if not sent:
        return Deliveries(len(notes), [])
    ids, written, last_sent = zip(*sent, strict=True)
    wanted = set(map(str, ids))
    period = (min(written), max(last_sent) + _LAST_SENT_LAG)
    receipts = list_receipts(actor, scope).filter(created_at__range=period)
    start, end = (page - 1) * RECEIPTS_A_PAGE, page * RECEIPTS_A_PAGE
    counts = {
        pk: count
        for pk, entries in receipts.values_list("pk", "references__entries")[start:end].iterator(100)
        if (count := len(wanted.intersection(entry[0] for entry in entries)))
    }
    deliveries = [Delivery(receipt, counts[receipt.pk]) for receipt in receipts.filter(pk__in=counts)]
    return Deliveries(len(notes), deliveries, has_older=receipts[end:].exists())
