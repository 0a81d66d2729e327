"""Cleaning up after one key or one run: its notes, and the briefings that carried them."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet

from accounts.actor import Actor
from accounts.inputs import storable
from accounts.refusals import Invalid
from accounts.short_ids import as_uuid
from memory.core import lifecycle, reading
from memory.core.access import Need, require, require_project
from memory.core.changes import writing
from memory.core.outcomes import Outcome
from memory.core.receipts import list_receipts
from memory.models import Memory, Receipt, Scope
from memory.rules.vocabulary import Source, Status

RECEIPTS_A_PAGE = 1_000
# A memory's "last sent" is written once a minute at most, by workers that may overtake each other.
_LAST_SENT_LAG = timedelta(minutes=5)


@dataclass(frozen=True)
class Delivery:
    receipt: Receipt
    notes: int


@dataclass(frozen=True)
class Spread:
    """Where some notes went, as far as one page of receipts tells. Newest first."""

    notes: int
    deliveries: list[Delivery]
    has_older: bool = False


def find_notes(
    actor: Actor, scope: Scope, *, key: str = "", run: str = "", **filters: str
) -> QuerySet[Memory]:
    """Learned notes in any status, newest first. `key` is a key's id; `filters` are those of `narrow`."""
    require(actor, scope, Need.READ)
    require_project(scope, "auto memory")
    notes = (
        reading.organization_memories(actor).select_related(None).filter(scope=scope, source=Source.LEARNED)
    )
    if key:
        if not (key_id := as_uuid(key)):
            raise Invalid("Key must be the id of a key, which is a UUID.", field="key")
        notes = notes.filter(key=key_id)
    if run:
        notes = notes.filter(run=storable(run, "run").strip())
    return reading.narrow(notes, **filters).order_by("-created_at", "id")


def archive_notes(actor: Actor, scope: Scope, *, key: str = "", run: str = "", **filters: str) -> Outcome:
    """Every active note that matches, as one batch."""
    with writing(actor, Need.ARCHIVE, scope) as change:
        if not (key or run):
            raise Invalid("Name the key or the run whose notes are to be archived.")
        notes = list(find_notes(actor, scope, key=key, run=run, **filters).filter(status=Status.ACTIVE))
        lifecycle.put_away(change, notes)
    return Outcome.of(change, notes)


def spread_of_notes(actor: Actor, scope: Scope, page: int = 1, **filters: str) -> Spread:
    """Reads one page of the receipts from between the first note's writing and the last one's sending."""
    notes = list(find_notes(actor, scope, **filters).values_list("pk", "created_at", "last_sent__at"))
    sent = [note for note in notes if note[2]]
    if not sent:
        return Spread(len(notes), [])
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
    return Spread(len(notes), deliveries, has_older=receipts[end:].exists())
