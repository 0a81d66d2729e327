"""What awaits a decision."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.actor import Actor
from accounts.inputs import clean_choice
from accounts.refusals import NotFound
from memory.core import index, visibility
from memory.core.access import all_scopes, with_inherited
from memory.core.index import ScopeIndex
from memory.core.memories import pairs, records, slots
from memory.core.visibility import notes_held_from
from memory.models import Action, Event, Memory, Revision, Scope
from memory.rules.review import Item
from memory.rules.vocabulary import Reason, Source

Queued = tuple[Scope, Item]

_URGENCY = {reason: place for place, reason in enumerate(Reason)}


def review_queue(actor: Actor, scope: Scope, *, reason: str = "") -> list[Item]:
    """The most pressing reason first. A project's has what it raised about organization memories too."""
    items = _visible_raised(actor, scope)
    wanted = [clean_choice(reason, "reason", Reason)] if reason else list(Reason)
    stale = _stale(scope) if Reason.STALE in wanted else []
    return [item for item in items if item.reason in wanted] + stale


def organization_queue(actor: Actor, *, reason: str = "") -> list[Queued]:
    """The items of every scope that the actor covers, each with its scope."""
    queued = [
        (scope, item) for scope in all_scopes(actor) for item in review_queue(actor, scope, reason=reason)
    ]
    return sorted(queued, key=lambda entry: _URGENCY[entry[1].reason])


def waiting_count(actor: Actor, scope: Scope) -> int:
    """For the navigation. Until the next write, only the stale are counted again."""
    return len(_visible_raised(actor, scope)) + _overdue(scope).count()


def find_items(actor: Actor, scope: Scope, keys: Sequence[str]) -> list[Queued]:
    """`keys` are those of items as they were shown."""
    queue = {item.key: item for item in review_queue(actor, scope)}
    if not queue.keys() >= set(keys):
        raise NotFound(
            "An item has been decided, or has changed, since it was shown. Look at the queue again."
        )
    return [(scope, queue[key]) for key in dict.fromkeys(keys)]


def _visible_raised(actor: Actor, scope: Scope) -> list[Item]:
    """What writes have put in the queue, as opposed to the passing of time."""
    scopes = with_inherited(actor, scope)
    # On a full disk the pages still open, without the newest look-alikes.
    with suppress(OperationalError):
        pairs.catch_up(scopes)
    with index.current(scopes) as indexes:
        stamp = (indexes[0].version, scope.compared_version, scope.compared_inherited_version)
        items = indexes[-1].derived("queue", stamp, lambda: _raised(scope, indexes))
    return [item for item in items if not item.is_note] if notes_held_from(actor, scope) else items


def _raised(scope: Scope, indexes: Sequence[ScopeIndex]) -> list[Item]:
    withheld = visibility.withheld_notes(indexes)
    notes = sorted(indexes[-1].entries.notes.values(), key=lambda note: note.created)
    items = [
        *visibility.flagged(indexes),
        *visibility.drifted(indexes),
        *_look_alikes(scope, indexes),
        *(Item(Reason.LEARNED, note) for note in notes if note.id not in withheld),
    ]
    return sorted(items, key=lambda item: _URGENCY[item.reason])


def _look_alikes(scope: Scope, indexes: Sequence[ScopeIndex]) -> list[Item]:
    items = []
    for *ids, reason in scope.pairs.values_list("first", "second", "reason"):
        entries = [entry for pk in ids if (entry := visibility.entry_in(indexes, str(pk)))]
        if len(entries) == len(ids):
            first, second = sorted(entries, key=lambda entry: (not entry.organization, entry.created))
            items.append(Item(Reason(reason), first, second))
    undecided = (item for item in items if item.key not in indexes[-1].doubts.decided)
    return sorted(undecided, key=lambda item: [entry.created for entry in reversed(item.entries)])


def _overdue(scope: Scope) -> QuerySet[Memory]:
    cutoff = timezone.now() - timedelta(days=scope.review_after_days)
    confirmed = scope.decisions.filter(reason=Reason.STALE, created_at__gte=cutoff, memory__isnull=False)
    # Undo stores a new version, but an edit that was taken back does not make the old text any fresher.
    same = {field: OuterRef(field) for field in records.VERSIONED_FIELDS}
    as_before = Revision.objects.filter(memory=OuterRef("pk"), updated_at__lt=cutoff, **same)
    undos = Event.objects.filter(scope=scope, action=Action.UNDO, created_at__gte=cutoff)
    taken_back = Q(version__gt=1) & Exists(as_before) & Q(updated_at__in=undos.values("created_at"))
    old = slots.active(scope, Source.MANUAL).filter(Q(updated_at__lt=cutoff) | taken_back)
    return old.exclude(pk__in=confirmed.values("memory"))


def _stale(scope: Scope) -> list[Item]:
    ids = list(_overdue(scope).order_by("updated_at", "pk").values_list("pk", flat=True))
    with index.current([scope]) as (found,):
        return [Item(Reason.STALE, entry) for pk in ids if (entry := found.entries.memories.get(str(pk)))]
