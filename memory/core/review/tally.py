"""A cached outline of the organization's queue, so that showing a page loads only the projects on it.

A worker counts a scope again only after something that can change its queue: a write to it or to the
organization, a confirmed note, a decision about one of its pairs made elsewhere, or the passing of time.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count
from django.utils import timezone

from accounts.actor import Actor
from memory.common.expiry import has_passed
from memory.common.vocabulary import Reason
from memory.core.access import Need, ScopeVersion, organization_scope, require, scope_versions, scopes_by_id
from memory.core.findings.reports import waiting_findings
from memory.core.review import queue
from memory.core.review.items import Item
from memory.core.snapshot import cache
from memory.models import Confirmation, Scope


class Line(NamedTuple):
    """Identifies an item without holding its texts."""

    scope_id: UUID
    reason: Reason
    ids: tuple[str, ...]


class _Counted(NamedTuple):
    # The scope's version, the organization's, and the number of confirmations, which affects the order.
    stamp: tuple[int, int, int]
    until: datetime | None
    lines: list[tuple[queue.Priority, Line]]
    # The item keys of all the scope's pairs, and of the pairs that a reviewer chose to keep.
    pairs: frozenset[str]
    kept: frozenset[str]


@dataclass(frozen=True)
class Tally:
    # In the order of `queue.organization_queue`.
    lines: Sequence[Line] = ()
    by_reason: Mapping[Reason, Sequence[Line]] = field(default_factory=dict)
    by_scope: Mapping[UUID, int] = field(default_factory=Counter)


class _Known(NamedTuple):
    versions: list[ScopeVersion]
    confirmed: dict[UUID, int]
    until: datetime | None
    scopes: dict[UUID, _Counted]
    tally: Tally


def organization_tally(actor: Actor) -> Tally:
    """The outline of the queues of every scope that the actor covers."""
    require(actor, organization_scope(actor), Need.READ)
    key = ("tally", actor.organization.pk, actor.only_project_id, actor.key and actor.key.author)
    # Read these before counting, so that a scope which is written to meanwhile is counted again next time.
    versions, confirmed = scope_versions(actor), _confirmed(actor)

    def refresh(old: _Known | None) -> _Known:
        unchanged = old and (old.versions, old.confirmed) == (versions, confirmed)
        if old and unchanged and not has_passed(old.until, timezone.now()):
            return old
        scopes = _brought_up_to_date(actor, old.scopes if old else {}, versions, confirmed)
        until = min(filter(None, (counted.until for counted in scopes.values())), default=None)
        return _Known(versions, confirmed, until, scopes, _added_up(scopes))

    def size(known: _Known) -> int:
        return cache.estimated_bytes(len(known.scopes) + len(known.tally.lines))

    return cache.refreshed(key, refresh, size).tally


def waiting_total(actor: Actor, scope: Scope) -> int:
    """The number on the Review tab: the queue's items, and the findings that are not yet closed."""
    is_all = scope.is_organization
    items = len(organization_tally(actor).lines) if is_all else queue.waiting_count(actor, scope)
    return items + waiting_findings(actor, scope).total()


def items_of(actor: Actor, lines: Sequence[Line]) -> list[queue.Queued]:
    """Load the review items for these lines of a `Tally`, except any that were decided since it was made."""
    scopes = {scope.pk: scope for scope in scopes_by_id(actor, list({line.scope_id for line in lines}))}
    found = {
        _line(scope, item): (scope, item)
        for pk, reason in {(line.scope_id, line.reason) for line in lines if line.scope_id in scopes}
        for scope, item in queue.waiting(actor, scopes[pk], reason)
    }
    return [found[line] for line in lines if line in found]


def _line(scope: Scope, item: Item) -> Line:
    return Line(scope.pk, item.reason, (item.subject.id, item.related.id if item.related else ""))


def _confirmed(actor: Actor) -> dict[UUID, int]:
    rows = Confirmation.objects.filter(note__scope__organization=actor.organization)
    return dict(rows.values_list("note__scope").annotate(Count("pk")))


def _brought_up_to_date(
    actor: Actor,
    before: Mapping[UUID, _Counted],
    versions: Sequence[ScopeVersion],
    confirmed: Mapping[UUID, int],
) -> dict[UUID, _Counted]:
    now, kept = timezone.now(), queue.kept_pairs(actor.organization.pk)
    stamps = {pk: (version, versions[0][1], confirmed.get(pk, 0)) for pk, version, _ in versions}
    counted = {
        pk: old
        for pk, old in before.items()
        if old.stamp == stamps.get(pk) and not has_passed(old.until, now) and old.pairs & kept == old.kept
    }
    for scope in scopes_by_id(actor, [pk for pk in stamps if pk not in counted]):
        until, queued = queue.next_change_by_time(actor, scope), queue.waiting(actor, scope)
        left = frozenset(
            item.key for item in (queue.kept_items(actor, scope) if kept else ()) if item.related
        )
        pairs = left.union(item.key for _, item in queued if item.related)
        lines = list(zip(queue.priorities(queued), (_line(*entry) for entry in queued), strict=True))
        counted[scope.pk] = _Counted(stamps[scope.pk], until, lines, pairs, left)
    return {pk: counted[pk] for pk in stamps if pk in counted}


def _added_up(scopes: Mapping[UUID, _Counted]) -> Tally:
    lines = queue.arranged([line for counted in scopes.values() for line in counted.lines])
    by_reason: dict[Reason, list[Line]] = {reason: [] for reason in Reason}
    for line in lines:
        by_reason[line.reason].append(line)
    return Tally(lines, by_reason, Counter({pk: len(counted.lines) for pk, counted in scopes.items()}))
