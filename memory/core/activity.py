"""The Activity list, read from the events. Titles are looked up afresh, so erased text never shows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet

from accounts.actor import Actor, Door
from memory.common.inputs import clean_choice, clean_line
from memory.common.limits import QUERY_CHARS
from memory.common.refusals import NotFound
from memory.common.rights import Right
from memory.core.access import Need, allows, require, visible_scopes
from memory.core.changes import may_undo, original_need
from memory.core.undo import is_unchanged_since, still_trashed, why_irreversible
from memory.core.visibility import organization_memories, trash_cutoff
from memory.models import Action, CodeMap, Event, Finding, KnowledgeFile, Memory, Scope

PAGE_SIZE = 50

Thing = Memory | KnowledgeFile | Finding | CodeMap

_REVERSIBLE = ("memory", "knowledgefile", "decision")


@dataclass(frozen=True)
class Step:
    """One action on `count` things of one kind. `event` and `thing` (None if gone) describe the first."""

    event: Event
    count: int
    thing: Thing | None


@dataclass(frozen=True)
class Line:
    """One batch of changes, or one event of a batch, and the scopes that it changed."""

    steps: list[Step]
    scopes: list[Scope]
    can_undo: bool = False

    @property
    def event(self) -> Event:
        return self.steps[0].event


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    # The `start` of the next page, if there is one.
    next_start: int | None


def list_activity(
    actor: Actor, scope: Scope, *, who: str = "", door: str = "", action: str = "", start: int | None = None
) -> Page:
    """A line for each batch, newest first. The organization's list includes its projects' batches."""
    events = _events(actor, scope)
    # A batch is found by its first event, or by the first that has the chosen action.
    wanted = events.filter(action=clean_choice(action, "action", Action)) if action else events
    first_events = wanted.filter(~Exists(wanted.filter(batch=OuterRef("batch"), pk__lt=OuterRef("pk"))))
    if who := clean_line(who, "who", limit=QUERY_CHARS, required=False):
        first_events = first_events.filter(actor__icontains=who)
    if door:
        first_events = first_events.filter(door=clean_choice(door, "door", Door))
    # Each of these orderings has a database index, so a page reads only the events that it needs.
    position = "pk" if scope.is_organization else "scope_version"
    if start:
        first_events = first_events.filter(**{f"{position}__lte": start})
    found = list(first_events.order_by(f"-{position}").values_list("batch", position)[: PAGE_SIZE + 1])
    batches = [batch for batch, _ in found[:PAGE_SIZE]]
    lines = _summaries(actor, events, batches) if batches else []
    return Page(lines, found[-1][1] if len(found) > PAGE_SIZE else None)


def list_batch(actor: Actor, scope: Scope, batch: UUID, *, start: int | None = None) -> Page:
    """A line for each event of one batch, in the order in which they happened."""
    events = _events(actor, scope).filter(batch=batch, pk__gte=start or 0)
    found = list(events.select_related("scope__project").order_by("pk")[: PAGE_SIZE + 1])
    if not found:
        raise NotFound(f"This {scope.kind} has no such change.")
    things = _things(actor, found)
    lines = [Line([Step(event, 1, things.get(_about(event)))], [event.scope]) for event in found]
    return Page(lines[:PAGE_SIZE], found[-1].pk if len(found) > PAGE_SIZE else None)


def _events(actor: Actor, scope: Scope) -> QuerySet[Event]:
    require(actor, scope, Need.READ)
    # The lines name memories in the trash and unreviewed notes, which only people may see.
    actor.require(Right.USE_TRASH)
    if scope.is_organization:
        events = Event.objects.filter(Exists(visible_scopes(actor).filter(pk=OuterRef("scope"))))
        if Right.ADMINISTER in actor.rights:
            return events
        # As on their own pages, other people's keys and the invitations are for admins to see.
        return events.filter(~Q(subject__in=("apikey", "invitation")) | Q(user=actor.user))
    return Event.objects.filter(scope=scope)


def _summaries(actor: Actor, events: QuerySet[Event], batches: Sequence[UUID]) -> list[Line]:
    """A line for each batch. Events of the same kind in a batch are counted as one step."""
    # A verdict also records each text that it rejected. That is a side effect, not a second decision.
    events = events.exclude(action=Action.DECIDE, subject="decision", after__reason="learned")
    same_kind = ("batch", "action", "subject", "after__reason", "after__verdict")
    groups = events.filter(batch__in=batches).values(*same_kind)
    counted = groups.annotate(first=Min("pk"), count=Count("subject_id", distinct=True))
    counts = {group["first"]: group["count"] for group in counted}
    firsts = list(Event.objects.filter(pk__in=counts).order_by("pk"))
    things = _things(actor, firsts)
    steps: dict[UUID, list[Step]] = defaultdict(list)
    for event in firsts:
        steps[event.batch].append(Step(event, counts[event.pk], things.get(_about(event))))
    scopes, undoable = _scopes(actor, batches), _undoable_batches(firsts, things)
    return [
        Line(steps[batch], scopes[batch], batch in undoable and _may_undo(actor, steps[batch], scopes[batch]))
        for batch in batches
    ]


def _scopes(actor: Actor, batches: Sequence[UUID]) -> dict[UUID, list[Scope]]:
    pairs = list(Event.objects.filter(batch__in=batches).values_list("batch", "scope").distinct())
    known = visible_scopes(actor).select_related("project", "organization").in_bulk({pk for _, pk in pairs})
    scopes: dict[UUID, list[Scope]] = defaultdict(list)
    for batch, pk in sorted(pairs, key=lambda pair: str(known[pair[1]])):
        scopes[batch].append(known[pk])
    return scopes


def _undoable_batches(events: Sequence[Event], things: dict[str, Thing]) -> set[UUID]:
    """The batches of these events that are recent, and that made the latest change to something.

    A batch counts as the latest again once the later changes have been undone.
    """
    events = [event for event in events if event.created_at >= trash_cutoff()]
    later = Event.objects.filter(subject_id=OuterRef("subject_id"), pk__gt=OuterRef("pk"))
    latest = Event.objects.filter(
        ~Exists(later), batch=OuterRef("batch"), subject__in=_REVERSIBLE, after__isnull=False
    )
    event_of_batch = {event.batch: event.pk for event in events}
    unchanged = Event.objects.filter(Exists(latest), pk__in=list(event_of_batch.values()))
    batches = set(unchanged.values_list("batch", flat=True))
    undos = Event.objects.filter(action=Action.UNDO, subject_id__in=[event.subject_id for event in events])
    last_undo = dict(undos.values_list("subject_id").annotate(Max("pk")))
    for event in events:
        thing = things.get(str(event.subject_id))
        undone_since = event.batch not in batches and last_undo.get(event.subject_id, 0) > event.pk
        if still_trashed([event]) or (
            undone_since
            and isinstance(thing, Memory | KnowledgeFile)
            and is_unchanged_since(thing, event.after)
        ):
            batches.add(event.batch)
    return batches


def _may_undo(actor: Actor, steps: Sequence[Step], scopes: Sequence[Scope]) -> bool:
    # A memory cannot move back to a project that has been deleted.
    homes = {
        step.event.before["scope"] for step in steps if step.event.subject == "memory" and step.event.before
    }
    if why_irreversible([step.event for step in steps]) or homes - {str(scope.pk) for scope in scopes}:
        return False
    first = steps[0].event
    if not all(allows(actor, scope, original_need(first)) for scope in scopes):
        return False
    # A batch can have thousands of events, so check them only in scopes where the actor may not write.
    restricted = {scope.pk: scope for scope in scopes if not allows(actor, scope, Need.WRITE)}
    events = Event.objects.filter(batch=first.batch, scope__in=restricted)
    return all(may_undo(actor, event, restricted[event.scope_id]) for event in events)


def _about(event: Event) -> str:
    """The id of what the event's line names. For a flag or a decision, that is its memory."""
    return str((event.after or event.before or {}).get("memory") or event.subject_id)


def _things(actor: Actor, events: Sequence[Event]) -> dict[str, Thing]:
    ids = {_about(event) for event in events}
    here = {"pk__in": ids, "scope__in": visible_scopes(actor)}
    files = KnowledgeFile.objects.filter(**here).exclude(trashed_at__lt=trash_cutoff())
    things: list[Thing] = [
        *organization_memories(actor).filter(pk__in=ids).defer("content", "folded"),
        *files.select_related("scope__project").defer("content", "entry_starts"),
        *Finding.objects.filter(**here).select_related("scope__project").defer("detail", "rule"),
        *CodeMap.objects.filter(**here).select_related("scope__project").defer("data", "vanished"),
    ]
    for thing in things:
        thing.scope.organization = actor.organization
    return {str(thing.pk): thing for thing in things}
