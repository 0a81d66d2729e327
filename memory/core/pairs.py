"""Keeping the list of look-alike pairs current, by comparing only what has changed."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import OperationalError, transaction
from django.db.models import Q, QuerySet

from memory.core import index
from memory.core.changes import in_chunks
from memory.models import Event, Memory, Pair, Scope
from memory.rules.briefing import Entry
from memory.rules.likeness import compare
from memory.rules.vocabulary import Reason

Found = dict[tuple[str, ...], Reason]

# Recording that an add made no pair would cost it a second commit, so that is done for many at once.
_UNRECORDED_WRITES = 25


def compare_newcomer(scopes: Sequence[Scope], memory: Memory) -> list[Entry]:
    """The look-alikes of a memory or note that has just been stored, withheld notes among them."""
    alike = index.look_alikes(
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
    organization, scope = scopes[0], scopes[-1]
    if scope.compared_version >= scope.version and scope.compared_inherited_version >= organization.version:
        return
    now = index.snapshot(scopes)
    own, inherited = now.version, now.organization_version
    changed, found = _compare_changed(scopes, now)
    with transaction.atomic():
        # Whoever has seen less than the last to store its findings stores nothing.
        behind = Scope.objects.filter(
            pk=scope.pk, compared_version__lte=own, compared_inherited_version__lte=inherited
        )
        if behind.update(compared_version=own, compared_inherited_version=inherited):
            for rows in _pairs_of(scope, changed):
                rows.delete()
            pairs = [Pair(scope=scope, first=a, second=b, reason=reason) for (a, b), reason in found.items()]
            Pair.objects.bulk_create(pairs, ignore_conflicts=True)
    scope.compared_version, scope.compared_inherited_version = own, inherited


def current(scopes: Sequence[Scope], now: index.Snapshot) -> Found:
    """The pairs as `catch_up` would leave them, for a reader who must not wait for a write."""
    changed, found = _compare_changed(scopes, now)
    rows = scopes[-1].pairs.values_list("first", "second", "reason")
    stored: Found = {(str(first), str(second)): Reason(reason) for first, second, reason in rows}
    is_unchanged = set(changed).isdisjoint
    return {pair: reason for pair, reason in stored.items() if is_unchanged(pair)} | found


def _compare_changed(scopes: Sequence[Scope], now: index.Snapshot) -> tuple[list[str], Found]:
    """The ids of what has changed since pairs were last stored, and the pairs that those now have."""
    organization, scope = scopes[0], scopes[-1]
    events = Event.objects.filter(
        Q(scope=scope, scope_version__gt=scope.compared_version)
        | Q(scope=organization, scope_version__gt=scope.compared_inherited_version),
        subject=Memory._meta.model_name or "",
    )
    changed = list({str(memory_id) for memory_id in events.values_list("subject_id", flat=True)})
    known = [(str(pair.first), str(pair.second)) for rows in _pairs_of(scope, changed) for pair in rows]
    return changed, _still_alike(now, known) | _newly_alike(scopes, now, changed)


def _pairs_of(scope: Scope, memory_ids: Sequence[str]) -> list[QuerySet[Pair]]:
    return [
        Pair.objects.filter(Q(scope=scope, first__in=ids) | Q(scope=scope, second__in=ids))
        for ids in in_chunks(memory_ids)
    ]


def _still_alike(now: index.Snapshot, pairs: Sequence[tuple[str, str]]) -> Found:
    found: Found = {}
    for pair in set(pairs):
        first, second = map(now.entry, pair)
        if first and second:
            owned = any(memory_id in now.own or memory_id in now.notes for memory_id in pair)
            if owned and (reason := compare(first, second)):
                found[pair] = reason
    return found


def _newly_alike(scopes: Sequence[Scope], now: index.Snapshot, changed: Sequence[str]) -> Found:
    return {
        tuple(sorted((entry.id, other.id))): reason
        for home, among in ((now.inherited, scopes[-1:]), (now.own, scopes), (now.notes, scopes))
        for entry in filter(None, map(home.get, changed))
        for other, reason in index.look_alikes(
            among, entry.title, entry.content, entry.paths, but=entry.id, notes=True
        )
    }
