"""Finds which texts contradict each other, except pairs for which a reviewer chose "Keep both"."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from memory.common.vocabulary import Reason
from memory.core.similarity import pairs
from memory.core.snapshot.current import Snapshot, current_snapshot
from memory.core.snapshot.entry import Entry
from memory.models import Decision, Scope

Conflicts = Mapping[str, Sequence[str]]


def undecided_conflicts(
    scopes: Sequence[Scope], snapshot: Snapshot, only: Collection[str] | None = None
) -> Conflicts:
    """Map each id to the ids that it conflicts with: memories before notes, and then the newest first.

    If you need only some ids, pass them as `only`. The result may then lack the others.
    """
    if only is None or "conflicts" in snapshot.derived:
        conflicts, reusable = snapshot.derive("conflicts", lambda: _find(scopes, snapshot, None))
        if reusable:
            return conflicts
    return _find(scopes, snapshot, only)[0]


def _find(
    scopes: Sequence[Scope], snapshot: Snapshot, only: Collection[str] | None
) -> tuple[Conflicts, bool]:
    """Return the conflicts, and whether the result can be cached with the snapshot."""
    lists = [pairs.current(scopes, snapshot)]
    if len(scopes) > 1 and len(snapshot.inherited) > 1:
        lists.append(pairs.current(scopes[:1], current_snapshot(scopes[:1])))
    items = [
        item
        for found in lists
        for item in (found.items.values() if only is None else found.involving(only))
        if item.reason is Reason.CONFLICT
    ]
    if not items:
        return {}, True
    decisions = Decision.objects.filter(
        scope__organization=scopes[-1].organization_id, reason=Reason.CONFLICT
    )
    kept = dict(decisions.values_list("item", "scope"))
    sides: dict[str, list[Entry]] = defaultdict(list)
    for first, second in (item.entries for item in items if not kept or item.key not in kept):
        sides[first.id].append(second)
        sides[second.id].append(first)
    conflicts = {
        pk: [other.id for other in sorted(others, key=lambda e: (e.learned, -e.created, e.id))]
        for pk, others in sides.items()
        if snapshot.entry(pk) and (only is None or pk in only)
    }
    # If both memories have moved here, the decision to keep them is still in their old scope. Undoing it
    # there would not change this scope's snapshot, so such a result must not be reused.
    decided_in = {kept[item.key] for item in items if item.key in kept} if kept else set()
    return conflicts, decided_in <= {scope.pk for scope in scopes}
