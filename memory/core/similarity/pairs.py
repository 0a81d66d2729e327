"""Keeping the list of look-alike pairs current, by comparing only what has changed."""

from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import NamedTuple
from uuid import UUID
from weakref import WeakKeyDictionary

from django.db import OperationalError, connection, transaction

from memory.common.vocabulary import Reason
from memory.core.changes import in_chunks
from memory.core.review.items import Item
from memory.core.similarity import compare
from memory.core.similarity.look_alikes import find_look_alikes
from memory.core.similarity.pair_list import Ids, Pairs, pair_of
from memory.core.snapshot import cache
from memory.core.snapshot.current import Snapshot, current_snapshot
from memory.core.snapshot.entry import Entry
from memory.core.storage import without_waiting
from memory.database.direct_sql import execute, places
from memory.models import Memory, Scope

Found = dict[Ids, Reason]

# Recording that an add made no pair would cost it a second commit, so that is done for many at once.
_UNRECORDED_WRITES = 25
# Old events are removed, so pairs that were last read long ago are read afresh.
_TRUSTED_SECONDS = 24 * 3_600
_PAIR_BYTES = 600
_EVENTS = (
    "SELECT subject_id FROM memory_event WHERE scope_id = %s AND scope_version > %s AND subject = 'memory'"
)
_CHANGED = f"{_EVENTS} UNION {_EVENTS}"
_STORE = (
    "INSERT INTO memory_pair (scope_id, first, second, reason) VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING"
)

_CURRENT = WeakKeyDictionary[Snapshot, Pairs]()


def compare_newcomer(scopes: Sequence[Scope], memory: Memory) -> list[Entry]:
    """The look-alikes of a memory or note that has just been stored, withheld notes among them."""
    alike = find_look_alikes(
        scopes, memory.title, memory.content, memory.paths, but=str(memory.pk), notes=True
    )
    if alike or scopes[-1].version - scopes[-1].compared_version >= _UNRECORDED_WRITES:
        compare_after_write(scopes)
    return [entry for entry, _ in alike]


def compare_after_write(scopes: Sequence[Scope]) -> None:
    """The write stands whatever happens here: the queue catches up again before it is read."""
    with suppress(OperationalError):
        catch_up(scopes)


def catch_up(scopes: Sequence[Scope]) -> None:
    """The last scope owns the pairs in which one of its memories or notes has a part."""
    scope = scopes[-1]
    while not _is_compared(scopes) and not _compare_and_store(scopes):
        stored = Scope.objects.filter(pk=scope.pk).values_list(
            "compared_version", "compared_inherited_version"
        )
        if not stored:
            return
        [(scope.compared_version, scope.compared_inherited_version)] = stored


def _compare_and_store(scopes: Sequence[Scope]) -> bool:
    """False if another has stored pairs meanwhile. `current` relies on each change being compared once."""
    scope, now = scopes[-1], current_snapshot(scopes)
    own, inherited = now.version, now.organization_version
    if own < scope.compared_version or inherited < scope.compared_inherited_version:
        # Whoever has seen less than the last to store its findings stores nothing.
        return True
    changed, found = _compare_changed(scopes, now)
    with transaction.atomic():
        untouched = Scope.objects.filter(
            pk=scope.pk,
            compared_version=scope.compared_version,
            compared_inherited_version=scope.compared_inherited_version,
        )
        if not untouched.update(compared_version=own, compared_inherited_version=inherited):
            return False
        for where, values in _having(scope, changed):
            execute(f"DELETE FROM memory_pair WHERE {where}", *values)
        with connection.cursor() as cursor:
            rows = [(scope.pk.hex, *map(_hex, pair), reason.value) for pair, reason in found.items()]
            cursor.executemany(_STORE, rows)
    scope.compared_version, scope.compared_inherited_version = own, inherited
    return True


def catch_up_if_free(scopes: Sequence[Scope]) -> None:
    """For a reader. If the database is busy or full, `current` makes up for what is not stored."""
    if not _is_compared(scopes):
        with without_waiting():
            compare_after_write(scopes)


def _is_compared(scopes: Sequence[Scope]) -> bool:
    scope = scopes[-1]
    return scope.compared_version >= scope.version and scope.compared_inherited_version >= scopes[0].version


class _Known(NamedTuple):
    pairs: Pairs
    # Of the scope and of the organization. Only pairs of what changed after these can differ from the stored.
    versions: tuple[int, int]
    at: float


class _Last:
    known: _Known | None = None


def current(scopes: Sequence[Scope], now: Snapshot) -> Pairs:
    """The pairs as `catch_up` would leave them. It writes nothing, and reads only those that have changed."""
    if now in _CURRENT:
        return _CURRENT[now]
    scope, key = scopes[-1], ("pairs", scopes[-1].pk)
    own = min(scope.compared_version, now.version)
    inherited = min(scope.compared_inherited_version, now.organization_version)
    pending, found = _compare_changed(scopes, now)
    last = cache.kept(key, _Last)
    if (known := last.known) and monotonic() - known.at < _TRUSTED_SECONDS:
        before = known.pairs
        changed = _changed_since(scopes, min(own, known.versions[0]), min(inherited, known.versions[1]))
        stored = _stored(scope, list(set(changed).difference(pending)))
        # What expires by the clock may have left no event.
        changed += set(before.by_id).difference(now.own, now.inherited, now.notes)
    else:
        before, changed, stored = Pairs(), [], _stored(scope)
    is_compared = set(pending).isdisjoint
    found |= {pair: reason for pair, reason in stored.items() if is_compared(pair)}
    items: dict[Ids, Item] = {}
    for pair, reason in found.items():
        first, second = map(now.entry, pair)
        if first and second:
            items[first.id, second.id] = pair_of(reason, first, second)
    pairs = _CURRENT[now] = before.replacing(changed, items)
    last.known = _Known(pairs, (own, inherited), monotonic())
    cache.keep(key, last, _PAIR_BYTES * (len(pairs.items) + 1))
    return pairs


def _compare_changed(scopes: Sequence[Scope], now: Snapshot) -> tuple[list[str], Found]:
    """The ids of what has changed since pairs were last stored, and the pairs that those now have."""
    scope = scopes[-1]
    if (scope.compared_version, scope.compared_inherited_version) == (now.version, now.organization_version):
        return [], {}
    changed = _changed_since(scopes, scope.compared_version, scope.compared_inherited_version)
    # What is no longer active has no pairs, however many it had.
    known = list(_stored(scope, list(filter(now.entry, changed))))
    return changed, _still_alike(now, known) | _newly_alike(scopes, now, changed)


def _changed_since(scopes: Sequence[Scope], own: int, inherited: int) -> list[str]:
    rows = execute(_CHANGED, scopes[-1].pk, own, scopes[0].pk, inherited)
    return [_id(pk) for (pk,) in rows]


def _stored(scope: Scope, memory_ids: Sequence[str] | None = None) -> Found:
    """All of the scope's, or those in which one of these has a part."""
    filters = [("scope_id = %s", [scope.pk.hex])] if memory_ids is None else _having(scope, memory_ids)
    return {
        (_id(first), _id(second)): Reason(reason)
        for where, values in filters
        for first, second, reason in execute(
            f"SELECT first, second, reason FROM memory_pair WHERE {where}", *values
        )
    }


def _having(scope: Scope, memory_ids: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Conditions with their values. One for each side, so that each uses its index."""
    return [
        (f"scope_id = %s AND {side} IN ({places(ids)})", [scope.pk.hex, *map(_hex, ids)])
        for ids in in_chunks(memory_ids)
        for side in ("first", "second")
    ]


def _hex(memory_id: str) -> str:
    return memory_id.replace("-", "")


def _id(stored: object) -> str:
    return str(stored if isinstance(stored, UUID) else UUID(str(stored)))


def _still_alike(now: Snapshot, pairs: Sequence[Ids]) -> Found:
    found: Found = {}
    for pair in set(pairs):
        first, second = map(now.entry, pair)
        if first and second:
            owned = any(memory_id in now.own or memory_id in now.notes for memory_id in pair)
            if owned and (reason := compare(first, second)):
                found[pair] = reason
    return found


def _newly_alike(scopes: Sequence[Scope], now: Snapshot, changed: Sequence[str]) -> Found:
    return {
        tuple(sorted((entry.id, other.id))): reason
        for home, among in ((now.inherited, scopes[-1:]), (now.own, scopes), (now.notes, scopes))
        for entry in filter(None, map(home.get, changed))
        for other, reason in find_look_alikes(
            among, entry.title, entry.content, entry.paths, but=entry.id, notes=True
        )
    }
