"""Which texts contradict each other, as long as no reviewer has chosen to keep both."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from uuid import UUID
from weakref import WeakKeyDictionary

from memory.common.vocabulary import Reason
from memory.core.similarity import pairs
from memory.core.snapshot.current import Snapshot, current_snapshot
from memory.core.snapshot.entry import Entry
from memory.database.direct_sql import execute
from memory.models import Scope

Conflicts = Mapping[str, Sequence[str]]

_KEPT = (
    "SELECT item, scope_id FROM memory_decision "
    "WHERE scope_id IN (SELECT id FROM memory_scope WHERE organization_id = %s) AND reason = %s"
)
# Kept for as long as the snapshot.
_UNDECIDED = WeakKeyDictionary[Snapshot, Conflicts]()


def undecided_conflicts(
    scopes: Sequence[Scope], now: Snapshot, only: Collection[str] | None = None
) -> Conflicts:
    """The other sides' ids, by id: memories before notes, then the newest first. It writes nothing.

    With `only`, other ids may be missing, and their pairs cost nothing.
    """
    if (known := _UNDECIDED.get(now)) is not None:
        return known
    shelves = [pairs.current(scopes, now)]
    if len(scopes) > 1 and len(now.inherited) > 1:
        shelves.append(pairs.current(scopes[:1], current_snapshot(scopes[:1])))
    items = [
        item
        for shelf in shelves
        for item in (shelf.items.values() if only is None else shelf.involving(only))
        if item.reason is Reason.CONFLICT
    ]
    rows = execute(_KEPT, scopes[-1].organization_id, Reason.CONFLICT.value) if items else ()
    kept = {key: UUID(str(scope_id)) for key, scope_id in rows}
    sides: dict[str, list[Entry]] = defaultdict(list)
    for first, second in (item.entries for item in items if not kept or item.key not in kept):
        sides[first.id].append(second)
        sides[second.id].append(first)
    conflicts = {
        pk: [other.id for other in sorted(others, key=lambda e: (e.learned, -e.created, e.id))]
        for pk, others in sides.items()
        if now.entry(pk) and (only is None or pk in only)
    }
    # A decision stays where it was made when the two move, and undoing it there gives no new snapshot here.
    deciding = {kept[item.key] for item in items if item.key in kept} if kept else set()
    if only is None and deciding <= {scope.pk for scope in scopes}:
        _UNDECIDED[now] = conflicts
    return conflicts
