"""Which texts contradict each other, as long as no reviewer has chosen to keep both."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

from memory.core import index, pairs
from memory.models import Decision, Scope
from memory.rules.briefing import Entry
from memory.rules.review import Item
from memory.rules.vocabulary import Reason

Conflicts = Mapping[str, Sequence[str]]

# Kept for as long as the snapshot.
_FOUND = WeakKeyDictionary[index.Snapshot, list[Item]]()
_UNDECIDED = WeakKeyDictionary[index.Snapshot, Conflicts]()


def undecided_conflicts(scopes: Sequence[Scope], now: index.Snapshot) -> Conflicts:
    """The other sides' ids, by id: memories before notes, then the newest first. It writes nothing."""
    if (known := _UNDECIDED.get(now)) is not None:
        return known
    items = _found(scopes, now)
    if len(scopes) > 1 and len(now.inherited) > 1:
        items = items + _found(scopes[:1], index.snapshot(scopes[:1]))
    decisions = Decision.objects.filter(
        scope__organization=scopes[-1].organization_id, reason=Reason.CONFLICT
    )
    kept = dict(decisions.values_list("item", "scope")) if items else {}
    sides: dict[str, list[Entry]] = defaultdict(list)
    for first, second in (item.entries for item in items if not kept or item.key not in kept):
        sides[first.id].append(second)
        sides[second.id].append(first)
    conflicts = {
        pk: [other.id for other in sorted(others, key=lambda e: (e.learned, -e.created, e.id))]
        for pk, others in sides.items()
        if now.entry(pk)
    }
    # A decision stays where it was made when the two move, and undoing it there gives no new snapshot here.
    deciding = {kept[item.key] for item in items if item.key in kept} if kept else set()
    if deciding <= {scope.pk for scope in scopes}:
        _UNDECIDED[now] = conflicts
    return conflicts


def _found(scopes: Sequence[Scope], now: index.Snapshot) -> list[Item]:
    if now not in _FOUND:
        alike = pairs.current(scopes, now)
        both = (map(now.entry, ids) for ids, reason in alike.items() if reason == Reason.CONFLICT)
        _FOUND[now] = [Item(Reason.CONFLICT, first, second) for first, second in both if first and second]
    return _FOUND[now]
