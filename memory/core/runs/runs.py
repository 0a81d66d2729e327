"""Lists runs with their totals, and finds the runs that were sent a memory."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum, Window
from django.db.models.functions import RowNumber

from accounts.actor import Actor
from memory.common.vocabulary import ReceiptKind, RunEvent
from memory.core.access import Need, require, visible_scopes
from memory.core.runs.receipts import list_receipts
from memory.models import Event, Memory, Receipt, References, Run, Scope

RECEIPTS_A_PAGE = 1_000
RUNS_OF_A_MEMORY = 10
# A memory's "last sent" time is written at most once a minute, so later receipts may still have the memory.
_LAST_SENT_LAG = timedelta(minutes=5)
_SEARCHED = ("key__maker__name", "key__maker__email", "key__name", "client", "repository", "branch", "label")
_MOST_SEARCHED_WORDS = 20


def list_runs(actor: Actor, scope: Scope, *, label: str = "") -> QuerySet[Run]:
    """The most recently active come first. A subagent's label finds its parent's run."""
    require(actor, scope, Need.READ)
    runs = scope.runs.select_related("key__maker").order_by("-active_at", "pk")
    if not label:
        return runs
    return runs.filter(Q(label=label) | Q(pk__in=list_receipts(actor, scope, run=label).values("part_of")))


def narrow(runs: QuerySet[Run], *, q: str = "", day: date | None = None, guard: str = "") -> QuerySet[Run]:
    """Filters by the words in `q`, by a day of activity, and by a guard's outcome: "fired" or "changed"."""
    for word in q.replace("·", " ").split()[:_MOST_SEARCHED_WORDS]:
        in_task = Exists(Receipt.objects.filter(pk=OuterRef("pk"), task__icontains=word))
        in_name = Q(*((f"{field}__icontains", word) for field in _SEARCHED), _connector=Q.OR)
        runs = runs.filter(in_name | in_task)
    if day:
        runs = runs.filter(started_at__date__lte=day, active_at__date__gte=day)
    if guard:
        stops = Receipt.objects.filter(part_of=OuterRef("pk"), kind=ReceiptKind.GUARD)
        runs = runs.filter(Exists(stops.filter(command_changed=True) if guard == "changed" else stops))
    return runs


def last_of_each_client(actor: Actor, scope: Scope) -> QuerySet[Run]:
    """The latest run of each pair of key and client, so that each teammate's client is listed."""
    place = Window(RowNumber(), partition_by=["key", "client"], order_by=["-active_at", "pk"])
    last = list_runs(actor, scope).order_by().annotate(place=place).filter(place=1)
    return list_runs(actor, scope).filter(pk__in=last.values("pk"))


@dataclass(frozen=True)
class Summary:
    """A run, its first receipt, and totals over all its receipts."""

    run: Run
    first: Receipt
    tokens: int
    recalls: int
    guards: int
    subagents: int
    compactions: int

    @property
    def is_one_briefing(self) -> bool:
        return self.run.receipt_count == 1 and self.first.kind == ReceiptKind.BRIEFING


def summarize(actor: Actor, scope: Scope, runs: Iterable[Run]) -> list[Summary]:
    """Keeps the order of `runs`, and skips any that has been deleted meanwhile."""
    require(actor, scope, Need.READ)
    # The scope is checked here because, with it in the query, SQLite would scan all the project's receipts.
    by_id = {run.pk: run for run in runs if run.scope_id == scope.pk}
    firsts = Receipt.objects.select_related("key").in_bulk(by_id)
    totals = (
        Receipt.objects.filter(part_of__in=firsts)
        .values_list("part_of")
        .annotate(
            total=Sum("tokens"),
            recalls=Count("pk", filter=Q(kind=ReceiptKind.RECALL)),
            guards=Count("pk", filter=Q(kind=ReceiptKind.GUARD)),
            subagents=Count("run", distinct=True, filter=~Q(parent="")),
            compactions=Count("pk", filter=Q(kind=ReceiptKind.BRIEFING, event=RunEvent.COMPACT)),
        )
    )
    found = {pk: Summary(by_id[pk], firsts[pk], *counts) for pk, *counts in totals}
    return [found[pk] for pk in by_id if pk in found]


def steps(actor: Actor, run: Run) -> QuerySet[Receipt]:
    """The run's receipts, oldest first."""
    require(actor, run.scope, Need.READ)
    return run.receipts.select_related("shared").order_by("created_at", "pk")


def runs_that_got_notes(
    actor: Actor, scope: Scope, notes: QuerySet[Memory], page: int = 1
) -> tuple[list[tuple[Run, int]], bool]:
    """Each run that was sent some of the notes, with how many, and whether there is an older page.

    A page covers `RECEIPTS_A_PAGE` receipts, from between the first note's writing and the last sending.
    """
    sent = list(notes.exclude(last_sent=None).values_list("pk", "created_at", "last_sent__at"))
    if not sent:
        return [], False
    ids, written, last_sent = zip(*sent, strict=True)
    wanted = set(map(str, ids))
    period = (min(written), max(last_sent) + _LAST_SENT_LAG)
    receipts = list_receipts(actor, scope).filter(created_at__range=period)
    start, end = (page - 1) * RECEIPTS_A_PAGE, page * RECEIPTS_A_PAGE
    got: dict[UUID, set[str]] = defaultdict(set)
    for run_id, packed in receipts.values_list("part_of", "shared__packed")[start:end].iterator(100):
        got[run_id] |= wanted.intersection(entry[0] for entry in References.unpack(packed)["entries"])
    runs = list_runs(actor, scope).filter(pk__in=[run_id for run_id in got if got[run_id]])
    return [(run, len(got[run.pk])) for run in runs], receipts[end:].exists()


def runs_that_got(actor: Actor, memory: Memory) -> list[tuple[Run, datetime, int]]:
    """The latest runs that were sent the memory, each with the time and the version of its last sending.

    Only the `RECEIPTS_A_PAGE` receipts before the memory was last sent are searched.
    """
    require(actor, memory.scope, Need.READ)
    if not (last_sent := getattr(memory, "last_sent", None)):
        return []
    scopes = visible_scopes(actor)
    been_in = Event.objects.filter(subject_id=memory.pk).values("scope")
    homes = list(scopes.filter(Q(pk=memory.scope_id) | Q(pk__in=been_in)))
    period = (memory.created_at, last_sent.at + _LAST_SENT_LAG)
    reached = scopes if any(home.is_organization for home in homes) else homes
    receipts = Receipt.objects.filter(scope__in=reached, created_at__range=period).order_by("-created_at")
    # The references are large, so read 100 at a time. Most memories go to every run, and one read suffices.
    ids = list(receipts.values_list("pk", flat=True)[:RECEIPTS_A_PAGE])
    wanted = str(memory.pk)
    got: dict[UUID, tuple[datetime, int]] = {}
    while ids and len(got) < RUNS_OF_A_MEMORY:
        read, ids = Receipt.objects.filter(pk__in=ids[:100]).order_by("-created_at"), ids[100:]
        for run_id, at, packed in read.values_list("part_of", "created_at", "shared__packed"):
            for version in (entry[1] for entry in References.unpack(packed)["entries"] if entry[0] == wanted):
                got.setdefault(run_id, (at, version))
    latest = list(got)[:RUNS_OF_A_MEMORY]
    runs = Run.objects.select_related("key__maker", "scope__project").in_bulk(latest)
    return [(runs[pk], *got[pk]) for pk in latest if pk in runs]
