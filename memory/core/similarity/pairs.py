"""Keeps the list of duplicate and conflicting pairs current, by comparing only the memories that changed.

Comparing a whole project takes seconds, so the pairs are stored, along with the versions of the scope and of
its organization that they reflect. `catch_up` stores the pairs of what has changed since. `current` reads the
pairs, and compares in memory whatever is not stored yet.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from operator import itemgetter
from time import monotonic
from typing import NamedTuple
from uuid import UUID

from django.db import OperationalError, transaction
from django.db.models import Q

from memory.common.vocabulary import Reason, Status
from memory.core.changes import in_chunks
from memory.core.review.items import Item
from memory.core.similarity.index import compare
from memory.core.similarity.look_alikes import find_look_alikes, look_alikes_of
from memory.core.snapshot import cache
from memory.core.snapshot.current import Snapshot, current_snapshot
from memory.core.snapshot.entry import Entry
from memory.core.storage import without_waiting
from memory.database.direct_sql import execute, insert, places
from memory.models import Memory, Pair, Scope

# The ids of a pair's two memories or notes, in ascending order.
Ids = tuple[str, ...]
Found = dict[Ids, Reason]

# Storing a new memory's pairs costs a second commit, so do that only once in this many writes.
_UNRECORDED_WRITES = 25
# When more memories than this change at once, as in Clear all, we prepare for the change to be undone.
_MANY = 25
# Old events get deleted, so cached pairs that are older than this are read again in full.
_TRUSTED_SECONDS = 24 * 3_600
# Raw SQL, because these reads follow every write. `tests.bench.direct_sql` compares them with the ORM.
_EVENTS = (
    'SELECT id, subject_id, CAST("before" AS TEXT) FROM memory_event '
    "WHERE scope_id = %s AND scope_version > %s AND subject = 'memory'"
)
_PAIRS = "SELECT first, second, reason FROM memory_pair WHERE scope_id = %s"


def pair_of(reason: Reason, one: Entry, other: Entry) -> Item:
    """The review item for a pair. A memory comes before a note, then the organization's, then the older."""
    if (other.learned, one.organization, other.created) < (one.learned, other.organization, one.created):
        return Item(reason, other, one)
    return Item(reason, one, other)


@dataclass(frozen=True)
class Pairs:
    """A scope's look-alike pairs. It is immutable, so requests can share it."""

    items: dict[Ids, Item] = field(default_factory=dict)
    # For each memory's id, the keys of `items` that include it.
    by_id: dict[str, frozenset[Ids]] = field(default_factory=dict)

    @cached_property
    def oldest_first(self) -> list[Item]:
        def age(pair: Ids) -> tuple[float, float, Ids]:
            first, second = self.items[pair].entries
            return second.created, first.created, pair

        return [self.items[pair] for pair in sorted(self.items, key=age)]

    def _with_any(self, ids: Iterable[str]) -> set[Ids]:
        return {*chain.from_iterable(self.by_id.get(pk, ()) for pk in ids)}

    def involving(self, ids: Iterable[str]) -> list[Item]:
        return [self.items[pair] for pair in self._with_any(ids)]

    def replacing(self, changed: Collection[str], found: Mapping[Ids, Item]) -> "Pairs":
        """A copy in which `found` replaces every pair that involved one of the `changed` ids."""
        leaving = self._with_any(changed)
        if not (leaving or found):
            return self
        items, by_id = self.items.copy(), self.by_id.copy()
        for pair in leaving:
            del items[pair]
        items.update(found)
        added: dict[str, list[Ids]] = defaultdict(list)
        for pair in found:
            for pk in pair:
                added[pk].append(pair)
        for pk in {*chain.from_iterable(leaving), *added}:
            if left := (by_id.pop(pk, frozenset()) - leaving).union(added.get(pk, ())):
                by_id[pk] = left
        return Pairs(items, by_id)


def compare_newcomer(scopes: Sequence[Scope], memory: Memory) -> list[Entry]:
    """The look-alikes of a memory or note that was just stored, including notes the caller may not read."""
    alike = find_look_alikes(
        scopes, memory.title, memory.content, memory.paths, but=str(memory.pk), notes=True
    )
    if scopes[-1].version - scopes[-1].compared_version >= _UNRECORDED_WRITES:
        compare_after_write(scopes)
    return [entry for entry, _ in alike]


def compare_after_write(scopes: Sequence[Scope]) -> None:
    """A failure here does not fail the write, because the review queue catches up before it is read."""
    with suppress(OperationalError):
        catch_up(scopes)


def catch_up(scopes: Sequence[Scope]) -> None:
    """Update the stored pairs of the last scope, which are those that involve its memories or notes."""
    scope = scopes[-1]
    with suppress(Scope.DoesNotExist):
        while not _is_compared(scopes) and not _compare_and_store(scopes):
            scope.refresh_from_db(fields=["compared_version", "compared_inherited_version"])


def _compare_and_store(scopes: Sequence[Scope]) -> bool:
    """Return False if the caller has to try again, as when another worker has stored pairs meanwhile.

    Each change must be stored only once, because `current` reads a memory's pairs once for each change.
    """
    scope, snapshot = scopes[-1], current_snapshot(scopes)
    own, inherited = snapshot.version, snapshot.organization_version
    if own < scope.compared_version or inherited < scope.compared_inherited_version:
        # Skip the write if another worker has already stored pairs for a newer version.
        return True
    changed, found = _compare_changed(scopes, snapshot)
    latest = current_snapshot(scopes)
    if latest is not snapshot and sum(not latest.entry(each.id) for each in snapshot.memories) > _MANY:
        # Memories that left during the comparison were missed by it, and an Undo would rely on the result.
        return False
    new = [Pair(scope_id=scope.pk, first=pair[0], second=pair[1], reason=why) for pair, why in found.items()]
    with transaction.atomic():
        untouched = Scope.objects.filter(
            pk=scope.pk,
            compared_version=scope.compared_version,
            compared_inherited_version=scope.compared_inherited_version,
        )
        if not untouched.update(compared_version=own, compared_inherited_version=inherited):
            return False
        for ids in in_chunks(changed):
            # Each side of the OR repeats the scope, so that the database can use an index for each.
            Pair.objects.filter(Q(scope=scope, first__in=ids) | Q(scope=scope, second__in=ids)).delete()
        insert(Pair, new)
    scope.compared_version, scope.compared_inherited_version = own, inherited
    return True


def catch_up_if_free(scopes: Sequence[Scope]) -> None:
    """Catch up without waiting for the database. If it is busy or full, `current` computes the rest."""
    if _is_compared(scopes):
        return
    snapshot = current_snapshot(scopes)
    changed, _ = _compare_changed(scopes, snapshot)
    # If many memories have only left, their pairs stay stored, so that an Undo need not compare them again.
    if len(changed) <= _MANY or any(map(snapshot.entry, changed)):
        with without_waiting():
            compare_after_write(scopes)


def _is_compared(scopes: Sequence[Scope]) -> bool:
    scope = scopes[-1]
    return scope.compared_version >= scope.version and scope.compared_inherited_version >= scopes[0].version


class _Cached(NamedTuple):
    pairs: Pairs
    # The scope's and the organization's versions. Only pairs of memories that changed later need rereading.
    versions: tuple[int, ...]
    read_at: float


def current(scopes: Sequence[Scope], snapshot: Snapshot) -> Pairs:
    """The pairs as `catch_up` would leave them. It writes nothing, and reads only those that have changed."""

    def refreshed() -> _Cached:
        return cache.refreshed(
            ("pairs", scopes[-1].pk),
            lambda old: _refresh(scopes, snapshot, old),
            lambda new: cache.estimated_bytes(1 + len(new.pairs.items)),
        )

    return snapshot.derive("pairs", refreshed).pairs


def _refresh(scopes: Sequence[Scope], snapshot: Snapshot, old: _Cached | None) -> _Cached:
    scope = scopes[-1]
    own = min(scope.compared_version, snapshot.version)
    inherited = min(scope.compared_inherited_version, snapshot.organization_version)
    pending, found = _compare_changed(scopes, snapshot)
    before, changed = Pairs(), set[str]()
    if old and old.pairs.items and monotonic() - old.read_at < _TRUSTED_SECONDS:
        before = old.pairs
        changed = set(_changed_since(scopes, min(own, old.versions[0]), min(inherited, old.versions[1])))
    if before.items and len(changed) <= len(before.items):
        stored = _stored(scope, list(changed.difference(pending)))
        # An expired memory may have no event yet, so also drop the pairs of whatever is no longer active.
        changed |= set(before.by_id).difference(snapshot.own, snapshot.inherited, snapshot.notes)
    else:
        # Reading all the stored pairs is quicker than looking up this many memories.
        before, stored = Pairs(), _stored(scope)
    is_up_to_date = set(pending).isdisjoint
    found = found | {pair: reason for pair, reason in stored.items() if is_up_to_date(pair)}
    items = {pair: pair_of(found[pair], first, second) for pair, first, second in _active(snapshot, found)}
    return _Cached(before.replacing(changed, items), (own, inherited), monotonic())


def _active(snapshot: Snapshot, pairs: Iterable[Ids]) -> Iterator[tuple[Ids, Entry, Entry]]:
    """Each pair whose two sides are still active, with their entries."""
    for pair in pairs:
        if (first := snapshot.entry(pair[0])) and (second := snapshot.entry(pair[1])):
            yield pair, first, second


def _compare_changed(scopes: Sequence[Scope], snapshot: Snapshot) -> tuple[list[str], Found]:
    """The ids of what has changed since pairs were last stored, and the pairs that those now have."""
    scope = scopes[-1]
    since = scope.compared_version, scope.compared_inherited_version
    if since == (snapshot.version, snapshot.organization_version):
        return [], {}
    own_id, organization_id = str(scope.pk), str(scopes[0].pk)

    def is_as_it_was(entry: Entry | None, state: str | None) -> bool:
        if not (entry and state):
            return False
        then, scope_id = json.loads(state), organization_id if entry.organization else own_id
        return (then["status"], then["scope"], then["version"]) == (Status.ACTIVE, scope_id, entry.version)

    def compared() -> tuple[list[str], Found]:
        states = _changed_since(scopes, *since)
        changed = list(states)
        if len(changed) > _MANY:
            # If a large change has been undone, the stored pairs of its memories are right again.
            changed = [pk for pk in changed if not is_as_it_was(snapshot.entry(pk), states[pk])]
        return changed, _pairs_of(scopes, snapshot, list(filter(None, map(snapshot.entry, changed))))

    return snapshot.derive(("compared", since), compared)


def _pairs_of(scopes: Sequence[Scope], snapshot: Snapshot, entries: Sequence[Entry]) -> Found:
    """Compare the entries with the other sides of their stored pairs, and search for new look-alikes."""
    found: Found = {}
    for pair, first, second in _active(snapshot, _stored(scopes[-1], [entry.id for entry in entries])):
        # A pair of two organization memories belongs to the organization's list, not to a project's.
        if not all(pk in snapshot.inherited for pk in pair) and (reason := compare(first, second)):
            found[pair] = reason
    inherited = [entry for entry in entries if entry.id in snapshot.inherited]
    own = [entry for entry in entries if entry.id not in snapshot.inherited]
    for one, other, reason in look_alikes_of(scopes[-1:], inherited) + look_alikes_of(scopes, own):
        found[min(one, other), max(one, other)] = reason
    return found


def _changed_since(scopes: Sequence[Scope], own: int, inherited: int) -> dict[str, str | None]:
    """Map the id of each memory that changed after these versions to its state at that time, as JSON."""
    events = execute(f"{_EVENTS} UNION ALL {_EVENTS}", scopes[-1].pk, own, scopes[0].pk, inherited)
    # The oldest event of each memory comes last, and so overwrites the newer ones.
    states = {pk: before for _, pk, before in sorted(events, key=itemgetter(0), reverse=True)}
    return {_id(pk): before for pk, before in reversed(states.items())}


def _stored(scope: Scope, memory_ids: Sequence[str] | None = None) -> Found:
    """The scope's stored pairs: all of them, or those that involve one of these memories."""
    rows = execute(_PAIRS, scope.pk) if memory_ids is None else []
    for ids in in_chunks([UUID(pk) for pk in memory_ids or ()]):
        # One query for each side, so that each uses its index.
        for side in ("first", "second"):
            rows += execute(f"{_PAIRS} AND {side} IN ({places(ids)})", scope.pk, *ids)
    return {(_id(first), _id(second)): Reason(reason) for first, second, reason in rows}


def _id(stored: object) -> str:
    """A UUID from the database, with dashes. SQLite returns bare hex digits, and `UUID()` parses slowly."""
    text = str(stored)
    return text if "-" in text else f"{text[:8]}-{text[8:12]}-{text[12:16]}-{text[16:20]}-{text[20:]}"
