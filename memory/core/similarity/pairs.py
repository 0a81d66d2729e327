"""Keeping the list of look-alike pairs current, by comparing only what has changed."""

from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from django.db import OperationalError, transaction
from django.db.models import Q, QuerySet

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
from memory.models import Event, Memory, Pair, Scope

Found = dict[Ids, Reason]

# Recording that an add made no pair would cost it a second commit, so that is done for many at once.
_UNRECORDED_WRITES = 25
# Old events are removed, so pairs that were last read long ago are read afresh.
_TRUSTED_SECONDS = 24 * 3_600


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
        for rows in _rows_involving(scope, changed):
            rows.delete()
        new = [Pair(scope=scope, first=one, second=other, reason=why) for (one, other), why in found.items()]
        Pair.objects.bulk_create(new, ignore_conflicts=True)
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


def current(scopes: Sequence[Scope], now: Snapshot) -> Pairs:
    """The pairs as `catch_up` would leave them. It writes nothing, and reads only those that have changed."""

    def refreshed() -> _Known:
        return cache.refreshed(
            ("pairs", scopes[-1].pk),
            lambda known: _refresh(scopes, now, known),
            lambda known: cache.estimated_bytes(1 + len(known.pairs.items)),
        )

    return now.derive("pairs", refreshed).pairs


def _refresh(scopes: Sequence[Scope], now: Snapshot, known: _Known | None) -> _Known:
    scope = scopes[-1]
    own = min(scope.compared_version, now.version)
    inherited = min(scope.compared_inherited_version, now.organization_version)
    pending, found = _compare_changed(scopes, now)
    if known and monotonic() - known.at < _TRUSTED_SECONDS:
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
    return _Known(before.replacing(changed, items), (own, inherited), monotonic())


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
    since = Q(scope=scopes[-1].pk, scope_version__gt=own) | Q(scope=scopes[0].pk, scope_version__gt=inherited)
    ids = Event.objects.filter(since, subject=Memory._meta.model_name).values_list("subject_id", flat=True)
    return sorted({str(pk) for pk in ids.order_by()})


def _stored(scope: Scope, memory_ids: Sequence[str] | None = None) -> Found:
    """The scope's stored pairs: all of them, or those that involve one of these memories."""
    return {
        (str(first), str(second)): Reason(reason)
        for rows in ([scope.pairs.all()] if memory_ids is None else _rows_involving(scope, memory_ids))
        for first, second, reason in rows.values_list("first", "second", "reason")
    }


def _rows_involving(scope: Scope, memory_ids: Sequence[str]) -> list[QuerySet[Pair]]:
    # Each side of the OR repeats the scope, so that the database can use an index for each.
    return [
        Pair.objects.filter(Q(scope=scope.pk, first__in=ids) | Q(scope=scope.pk, second__in=ids))
        for ids in in_chunks(memory_ids)
    ]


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
