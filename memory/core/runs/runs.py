"""Runs: the receipts of one agent and its subagents, taken together. A run's first receipt stands for it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from string import capwords
from uuid import UUID

from django.db.models import Count, Q, QuerySet, Sum, Window
from django.db.models.functions import Coalesce, RowNumber

from accounts.actor import Actor
from memory.common.refusals import NotFound
from memory.common.vocabulary import ReceiptKind, RunEvent
from memory.core.access import Need, require, visible_scopes
from memory.core.runs.receipts import get_receipt, list_receipts
from memory.models import Event, Memory, Receipt, Scope

RECEIPTS_A_PAGE = 1_000
RUNS_OF_A_MEMORY = 10
_RECEIPTS_A_READ = 100
# A memory's "last sent" is written once a minute at most, by workers that may overtake each other.
_LAST_SENT_LAG = timedelta(minutes=5)
_ENTRIES = Coalesce("shared__references__entries", "own_references__entries")


@dataclass(frozen=True)
class Run:
    first: Receipt
    tokens: int
    recalls: int
    subagents: int
    compactions: int

    @property
    def name(self) -> str:
        return name_of(self.first)

    @property
    def is_one_briefing(self) -> bool:
        return self.first.run_size == 1 and not self.recalls


def name_of(first: Receipt) -> str:
    label = first.parent or first.run
    if first.client:
        return " · ".join(filter(None, [capwords(first.client.replace("-", " ")), label]))
    return label or ("Run started by a hook" if first.event else "Run without a label")


def list_runs(actor: Actor, scope: Scope, *, label: str = "") -> QuerySet[Receipt]:
    """Their first receipts, the last active first. A subagent's label finds its parent's run."""
    runs = list_receipts(actor, scope).filter(first=None).order_by("-run_active_at", "pk")
    if not label:
        return runs
    labelled = list_receipts(actor, scope, run=label).order_by().values_list(Coalesce("first", "pk"))
    return runs.filter(Q(pk__in=labelled) | Q(parent=label))


def last_of_each_client(actor: Actor, scope: Scope) -> QuerySet[Receipt]:
    """As `list_runs`. A client counts once for each key, and so once for each teammate."""
    place = Window(RowNumber(), partition_by=["key", "client"], order_by=["-run_active_at", "pk"])
    last = list_runs(actor, scope).order_by().annotate(place=place).filter(place=1)
    return list_runs(actor, scope).filter(pk__in=last.values("pk"))


def summed_up(actor: Actor, scope: Scope, firsts: Iterable[Receipt]) -> list[Run]:
    by_id = {first.pk: first for first in firsts}
    totals = (
        _receipts_of(actor, scope, by_id.values())
        .values_list(Coalesce("first", "pk"))
        .annotate(
            total=Sum("tokens"),
            recalls=Count("pk", filter=Q(kind=ReceiptKind.RECALL)),
            subagents=Count("run", distinct=True, filter=~Q(parent="")),
            compactions=Count("pk", filter=Q(kind=ReceiptKind.BRIEFING, event=RunEvent.COMPACT)),
        )
    )
    found = {pk: Run(by_id[pk], *counts) for pk, *counts in totals}
    return [found[pk] for pk in by_id if pk in found]


def run_of(actor: Actor, receipt: Receipt) -> Run:
    first = get_receipt(actor, receipt.scope, str(receipt.first_id)) if receipt.first_id else receipt
    for run in summed_up(actor, receipt.scope, [first]):
        return run
    raise NotFound("This run is no longer kept.")


def steps(actor: Actor, run: Run) -> QuerySet[Receipt]:
    """Oldest first."""
    return (
        _receipts_of(actor, run.first.scope, [run.first])
        .select_related("shared")
        .order_by("created_at", "pk")
    )


def previous_run(actor: Actor, run: Run) -> Receipt | None:
    """The one that the same key started before this one."""
    earlier = list_receipts(actor, run.first.scope).filter(first=None, created_at__lt=run.first.created_at)
    return earlier.filter(key=run.first.key).first()


def _receipts_of(actor: Actor, scope: Scope, firsts: Iterable[Receipt]) -> QuerySet[Receipt]:
    require(actor, scope, Need.READ)
    # With the scope in the query, SQLite would go through all of the project's receipts.
    ids = [first.pk for first in firsts if first.scope_id == scope.pk]
    return Receipt.objects.filter(Q(pk__in=ids) | Q(first__in=ids))


@dataclass(frozen=True)
class Delivery:
    # The run's first.
    receipt: Receipt
    notes: int

    @property
    def name(self) -> str:
        return name_of(self.receipt)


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
    had: dict[UUID, set[str]] = defaultdict(set)
    read = receipts.values_list(Coalesce("first", "pk"), _ENTRIES)
    for run_id, entries in read[start:end].iterator(100):
        had[run_id] |= wanted.intersection(entry[0] for entry in entries)
    firsts = list_runs(actor, scope).filter(pk__in=[run_id for run_id in had if had[run_id]])
    deliveries = [Delivery(first, len(had[first.pk])) for first in firsts]
    return Deliveries(len(notes), deliveries, has_older=receipts[end:].exists())


@dataclass(frozen=True)
class Sending:
    # The run's first.
    receipt: Receipt
    # When the run was last sent the memory, and which version.
    at: datetime
    version: int

    @property
    def name(self) -> str:
        return name_of(self.receipt)


def runs_that_got(actor: Actor, memory: Memory) -> list[Sending]:
    """The latest, newest first, as far as the page of receipts up to its last sending tells."""
    require(actor, memory.scope, Need.READ)
    if not (last_sent := getattr(memory, "last_sent", None)):
        return []
    scopes = visible_scopes(actor)
    been_in = Event.objects.filter(subject_id=memory.pk).values("scope")
    homes = list(scopes.filter(Q(pk=memory.scope_id) | Q(pk__in=been_in)))
    period = (memory.created_at, last_sent.at + _LAST_SENT_LAG)
    reached = scopes if any(home.is_organization for home in homes) else homes
    receipts = Receipt.objects.filter(scope__in=reached, created_at__range=period).order_by("-created_at")
    # Ids first, and a few at a time: most memories go to every run, so the first read is the last.
    ids = list(receipts.values_list("pk", flat=True)[:RECEIPTS_A_PAGE])
    wanted = str(memory.pk)
    got: dict[UUID, tuple[datetime, int]] = {}
    for start in range(0, len(ids), _RECEIPTS_A_READ):
        read = Receipt.objects.filter(pk__in=ids[start : start + _RECEIPTS_A_READ]).order_by("-created_at")
        for run_id, at, entries in read.values_list(Coalesce("first", "pk"), "created_at", _ENTRIES):
            for version in (entry[1] for entry in entries if entry[0] == wanted):
                got.setdefault(run_id, (at, version))
        if len(got) >= RUNS_OF_A_MEMORY:
            break
    latest = list(got)[:RUNS_OF_A_MEMORY]
    firsts = Receipt.objects.select_related("key", "scope__project").defer("own_references").in_bulk(latest)
    return [Sending(firsts[pk], *got[pk]) for pk in latest if pk in firsts]
