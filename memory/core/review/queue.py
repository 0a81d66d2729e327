"""The review queue: which items await a decision, and in which order."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db.models import Exists, F, Min, OuterRef, Q, QuerySet
from django.db.models.lookups import IsNull
from django.utils import timezone

from accounts.actor import Actor
from memory.common import limits
from memory.common.inputs import clean_choice
from memory.common.refusals import NotFound
from memory.common.vocabulary import Reason, Source, Status
from memory.core import visibility
from memory.core.access import all_scopes, with_inherited
from memory.core.files.outdated import outdated
from memory.core.memories import slots, tracked
from memory.core.memories.fields import VERSIONED
from memory.core.review.items import Item
from memory.core.runs.counting import runs_by_memory
from memory.core.similarity import pairs
from memory.core.similarity.lessons import group_notes
from memory.core.similarity.notes import awaits_vectors, note_links, rule_items
from memory.core.snapshot.current import Snapshot, current_snapshot
from memory.core.snapshot.entry import Entry
from memory.models import Action, Decision, Event, Flag, Memory, Revision, Scope

Queued = tuple[Scope, Item]
Placed = TypeVar("Placed")


def review_queue(actor: Actor, scope: Scope, *, reason: str = "") -> list[Item]:
    """A scope's items, most urgent first. A project's include what it raised about organization memories."""
    return [item for _, item in in_order(waiting(actor, scope, reason))]


def organization_queue(actor: Actor, *, reason: str = "") -> list[Queued]:
    """The items of every scope that the actor covers, each with its scope."""
    return in_order([entry for scope in all_scopes(actor) for entry in waiting(actor, scope, reason)])


def waiting(actor: Actor, scope: Scope, reason: str = "") -> list[Queued]:
    """A scope's items in no particular order, optionally only those with one `reason`."""
    items = _items_except_stale(actor, scope)
    wanted = [clean_choice(reason, "reason", Reason)] if reason else list(Reason)
    stale = _stale(actor, scope) if Reason.STALE in wanted else []
    return [(scope, item) for item in (*items, *stale) if item.reason in wanted]


def waiting_count(actor: Actor, scope: Scope) -> int:
    """Count the items for the navigation badge. Only the stale ones are recounted between writes."""
    return len(_items_except_stale(actor, scope, only_counted=True)) + _overdue(scope).count()


def next_change_by_time(actor: Actor, scope: Scope) -> datetime | None:
    """The next time at which the queue can change without a write, by a memory expiring or turning stale."""
    period = timedelta(days=scope.review_after_days)
    cutoff = timezone.now() - period

    def first(rows: QuerySet[Any], field: str) -> datetime | None:
        """When the review period next ends for one of these rows."""
        oldest: datetime | None = rows.filter(**{f"{field}__gte": cutoff}).aggregate(at=Min(field))["at"]
        return oldest + period if oldest else None

    moments = [
        *(each.next_expiry for each in with_inherited(actor, scope)),
        first(slots.active(scope, Source.MANUAL), "updated_at"),
        first(scope.decisions.filter(reason=Reason.STALE), "created_at"),
        # After an Undo of an edit, a memory is as old as its earlier version.
        first(Revision.objects.filter(memory__scope=scope), "updated_at"),
        # Notes may be grouped differently once the embedding model has read them.
        timezone.now() + timedelta(seconds=5) if awaits_vectors(scope) else None,
    ]
    return min(filter(None, moments), default=None)


def kept_pairs(organization_id: UUID) -> set[str]:
    """The keys of the pairs decided as "Keep both", wherever in the organization they have moved since."""
    decisions = Decision.objects.filter(
        scope__organization=organization_id, reason__in=[Reason.CONFLICT, Reason.DUPLICATE]
    )
    return set(decisions.values_list("item", flat=True))


def find_items(actor: Actor, scope: Scope, keys: Sequence[str]) -> list[Queued]:
    """The items with these keys. It refuses if any has changed or been decided since it was shown."""
    queue = {item.key: item for _, item in waiting(actor, scope)}
    if not queue.keys() >= set(keys):
        raise NotFound(
            "An item has been decided, or has changed, since it was shown. Look at the queue again."
        )
    return [(scope, queue[key]) for key in dict.fromkeys(keys)]


def kept_items(actor: Actor, scope: Scope) -> list[Item]:
    """The drifted texts and the pairs that a reviewer chose to keep. An export stores these decisions."""
    scopes = with_inherited(actor, scope)
    pairs.catch_up_if_free(scopes)
    snapshot = current_snapshot(scopes)
    documents = {document.id: document for document in snapshot.documents}
    drifted = [
        Item(Reason.DRIFT, snapshot.entry(pk) or documents[pk], mentions=gone)
        for pk, gone in outdated(snapshot).mentions.items()
    ]
    alike = pairs.current(scopes, snapshot).oldest_first
    waiting = {item.key for item in (*outdated(snapshot).items, *_without_kept_pairs(scope, alike))}
    return visibility.known_items(actor, scope, [item for item in drifted + alike if item.key not in waiting])


def _items_except_stale(actor: Actor, scope: Scope, *, only_counted: bool = False) -> list[Item]:
    """The items that the actor may see. Stale ones depend on the time, so they are not in the snapshot."""
    scopes = with_inherited(actor, scope)
    pairs.catch_up_if_free(scopes)
    snapshot = current_snapshot(scopes)
    between_memories, others = snapshot.derive("review items", lambda: _items_in(scopes, snapshot))
    # Indexing every rule is slow. A note is one item with or without a rule that it matches, so a count needs
    # the rules only if they could split up a pair of two notes.
    if not only_counted or any(len(item.notes) == 2 for item in others):
        others = others + snapshot.derive("rule items", lambda: rule_items(scopes, snapshot))
    # There can be thousands of pairs of memories. Every actor sees them all, so they skip the steps below.
    items = _without_kept_pairs(scope, visibility.known_items(actor, scope, others))
    # Only the notes that this actor may read are grouped, so a group never reveals another author's text.
    notes = [n for i in items if i.reason == Reason.LEARNED for n in i.notes if n.id not in snapshot.flags]
    groups = group_notes(notes, note_links(scopes, snapshot)) if len(notes) > 1 else []
    return _without_kept_pairs(scope, between_memories) + _each_note_once(items, groups)


def _each_note_once(items: list[Item], groups: list[list[Entry]]) -> list[Item]:
    """Show each note in only one item, together with the other wordings in its group.

    A flagged note is shown with its flags. Any other is shown in a pair with a memory if it has one, or else
    in a pair with another note, or else alone.
    """
    placed = {note.id for item in items if item.flag_ids for note in item.notes}
    group_of = {note.id: group for group in groups for note in group}

    def with_groups(item: Item) -> Item:
        own = [
            [note, *(other for other in group_of[note.id] if other.id != note.id)]
            for note in item.notes
            if note.id in group_of
        ]
        return replace(item, groups=own) if own else item

    paired = [with_groups(item) for item in items if item.pairs_a_note]
    chosen = []
    for item in sorted(paired, key=lambda item: (len(item.notes), item.reason != Reason.CONFLICT)):
        ids = [note.id for note in item.notes + item.repeats]
        # An id comes twice if the pair's two notes are in one group.
        if placed.isdisjoint(ids) and len(set(ids)) == len(ids):
            placed.update(ids)
            chosen.append(item)
    placed.update(note.id for group in groups for note in group[1:])
    alone = (item for item in items if item.reason != Reason.LEARNED or item.subject.id not in placed)
    return [with_groups(item) for item in alone if not item.pairs_a_note] + chosen


def _without_kept_pairs(scope: Scope, items: list[Item]) -> list[Item]:
    kept = kept_pairs(scope.organization_id) if any(item.related for item in items) else ()
    return [item for item in items if not (item.related and item.key in kept)] if kept else items


def _items_in(scopes: Sequence[Scope], snapshot: Snapshot) -> tuple[list[Item], list[Item]]:
    """The pairs of two memories, and then all other items except stale ones and those about one rule."""
    alike = pairs.current(scopes, snapshot).oldest_first
    notes = sorted(snapshot.notes.values(), key=lambda note: note.created)
    drafts = [file for file in snapshot.files.values() if file.author]
    return [item for item in alike if not item.pairs_a_note], [
        *(
            Item(Reason.FLAGGED, entry, flag_ids=ids)
            for pk, ids in snapshot.flags.items()
            if (entry := snapshot.entry(pk))
        ),
        *outdated(snapshot).items,
        *(item for item in alike if item.pairs_a_note),
        *(Item(Reason.LEARNED, note) for note in notes),
        *(Item(Reason.LEARNED, draft) for draft in sorted(drafts, key=lambda file: (file.path, file.id))),
    ]


def _overdue(scope: Scope) -> QuerySet[Memory]:
    """The memories that nobody has edited or confirmed within the scope's review period."""
    cutoff = timezone.now() - timedelta(days=scope.review_after_days)
    confirmed = scope.decisions.filter(reason=Reason.STALE, created_at__gte=cutoff, memory__isnull=False)
    is_old = Q(updated_at__lt=cutoff)
    old_revisions = Revision.objects.filter(updated_at__lt=cutoff, content=F("memory__content"))
    # Undo stores a new version, but an edit that was taken back does not make the old text any fresher.
    # That condition is slow to build and every page counts these, so first check that it can match at all.
    if old_revisions.filter(memory__scope=scope, memory__updated_at__gte=cutoff).exists():
        as_before = old_revisions.filter(*map(_same, VERSIONED), memory=OuterRef("pk"))
        undos = Event.objects.filter(scope=scope, action=Action.UNDO, created_at__gte=cutoff)
        is_old |= Q(version__gt=1) & Exists(as_before) & Q(updated_at__in=undos.values("created_at"))
    old = slots.active(scope, Source.MANUAL).filter(is_old)
    # Git keeps tracked memories current, so their age says nothing.
    return old.exclude(pk__in=confirmed.values("memory")).exclude(tracked.IS_TRACKED)


def _same(field: str) -> Q:
    """The condition that `field` equals the outer query's, counting two nulls as equal."""
    return Q((field, OuterRef(field))) | Q(IsNull(OuterRef(field), True), (field, None))


def _stale(actor: Actor, scope: Scope) -> list[Item]:
    """The stale items. The most used memories come first, since they would mislead the most runs."""
    ids = list(_overdue(scope).order_by("updated_at", "pk").values_list("pk", flat=True))
    if len(ids) > 1:
        runs = runs_by_memory(scope)
        ids.sort(key=lambda pk: -runs[str(pk)])
    entries = map(current_snapshot(with_inherited(actor, scope)).own.get, map(str, ids)) if ids else ()
    return [Item(Reason.STALE, entry) for entry in entries if entry]


class Priority(NamedTuple):
    """What decides an item's place in the queue."""

    rank: tuple[int, ...]
    # The id of the API key that caused the item, or None if a person or a second key was involved.
    only_key: UUID | None


_USUAL_PRIORITY = {reason: Priority((place, -1, -1), None) for place, reason in enumerate(Reason)}


def in_order(queued: Sequence[Queued]) -> list[Queued]:
    return arranged(list(zip(priorities(queued), queued, strict=True)))


def priorities(queued: Sequence[Queued]) -> list[Priority]:
    """Within a reason, the notes that the most people, and then the most keys, have learned come first."""
    keys = _keys_behind(queued)

    def priority(item: Item) -> Priority:
        if not (item.flag_ids or item.notes):
            return _USUAL_PRIORITY[item.reason]
        most_keys = max((len(keys[note.id]) for note in item.notes), default=1)
        rank = _USUAL_PRIORITY[item.reason].rank[0], -max(item.people, 1), -most_keys
        causes = [*item.flag_ids, *(note.id for note in item.notes + item.repeats)]
        involved = {key for pk in causes for key in keys[pk]}
        return Priority(rank, involved.pop() if len(involved) == 1 else None)

    return [priority(item) for _, item in queued]


def arranged(entries: Sequence[tuple[Priority, Placed]]) -> list[Placed]:
    """Sort by rank. If one key has caused very many items, all but its first few go to the back."""
    totals, seen = Counter(priority.only_key for priority, _ in entries), Counter[UUID | None]()
    front: list[Placed] = []
    back: list[Placed] = []
    for (_, key), entry in sorted(entries, key=lambda entry: entry[0].rank):
        seen[key] += 1
        floods = key and totals[key] > limits.QUEUE_FLOOD and seen[key] > limits.QUEUE_FLOOD_IN_FRONT
        (back if floods else front).append(entry)
    return front + back


def _keys_behind(queued: Sequence[Queued]) -> dict[str, set[UUID | None]]:
    """Map each note's id to the keys that wrote or confirmed it, and each flag's id to its key."""
    with_notes = {scope for scope, item in queued if item.notes}
    notes = Memory.objects.filter(scope__in=with_notes, status=Status.ACTIVE, source=Source.LEARNED)
    flags = Flag.objects.filter(scope__in={scope for scope, item in queued if item.flag_ids}, decision=None)
    keys: dict[str, set[UUID | None]] = defaultdict(set)
    for pk, author, confirmer in notes.values_list("pk", "key", "confirmed_by__key").distinct():
        keys[str(pk)] |= {author, confirmer or author}
    for pk, key in flags.values_list("pk", "key"):
        keys[str(pk)].add(key)
    return keys
