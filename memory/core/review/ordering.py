"""The order of the queue: the most pressing first, and no key's flood in front of anyone else's items."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeVar
from uuid import UUID

from memory.common import limits
from memory.common.vocabulary import Reason, Source, Status
from memory.core.review.items import Item
from memory.models import Flag, Memory, Scope

Queued = tuple[Scope, Item]
Placed = TypeVar("Placed")

_URGENCY = {reason: place for place, reason in enumerate(Reason)}


class Priority(NamedTuple):
    """All that decides an item's place."""

    rank: tuple[int, int]
    raiser: UUID | None


def in_order(queued: Sequence[Queued]) -> list[Queued]:
    return arranged(list(zip(priorities(queued), queued, strict=True)))


def priorities(queued: Sequence[Queued]) -> list[Priority]:
    """Within a reason, the notes that the most keys have learned come first."""
    keys = _keys_behind(queued)

    def rank(item: Item) -> tuple[int, int]:
        return _URGENCY[item.reason], -max((len(keys[note.id]) for note in item.notes), default=1)

    return [Priority(rank(item), _only_raiser(item, keys)) for _, item in queued]


def arranged(entries: Sequence[tuple[Priority, Placed]]) -> list[Placed]:
    totals, seen = Counter(priority.raiser for priority, _ in entries), Counter[UUID | None]()
    front: list[Placed] = []
    back: list[Placed] = []
    for (_, key), entry in sorted(entries, key=lambda entry: entry[0].rank):
        seen[key] += 1
        floods = key and totals[key] > limits.QUEUE_FLOOD and seen[key] > limits.QUEUE_FLOOD_IN_FRONT
        (back if floods else front).append(entry)
    return front + back


def _only_raiser(item: Item, keys: dict[str, set[UUID | None]]) -> UUID | None:
    """None if a person or a second key has a part in it."""
    raisers = {key for pk in (*item.flag_ids, *(note.id for note in item.notes)) for key in keys[pk]}
    return raisers.pop() if len(raisers) == 1 else None


def _keys_behind(queued: Sequence[Queued]) -> dict[str, set[UUID | None]]:
    """By a note's id, the keys that wrote or confirmed it; by a flag's, the one that raised it."""
    notes = Memory.objects.filter(
        scope__in={scope for scope, item in queued if item.notes}, status=Status.ACTIVE, source=Source.LEARNED
    )
    flags = Flag.objects.filter(scope__in={scope for scope, item in queued if item.flag_ids}, decision=None)
    keys: dict[str, set[UUID | None]] = defaultdict(set)
    for pk, author, confirmer in notes.values_list("pk", "key", "confirmed_by__key").distinct():
        keys[str(pk)] |= {author, confirmer or author}
    for pk, key in flags.values_list("pk", "key"):
        keys[str(pk)].add(key)
    return keys
