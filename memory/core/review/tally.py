"""A cached summary of every project's review queue, so that a page loads only the projects that it shows.

A worker counts a scope again only when its queue may have changed: after a write to it or to the
organization, after another run learned one of its notes, or when time has made a memory expire or turn stale.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count
from django.utils import timezone

from accounts.actor import Actor
from memory.common.expiry import has_passed
from memory.common.vocabulary import Reason
from memory.core.access import Need, organization_scope, require, scope_versions, scopes_by_id
from memory.core.findings.reports import waiting_findings
from memory.core.review import queue
from memory.core.review.items import Item
from memory.core.snapshot import cache
from memory.models import Confirmation, Scope


class ItemRef(NamedTuple):
    """Identifies an item without holding its texts."""

    scope_id: UUID
    reason: Reason
    ids: tuple[str, ...]


class _Counted(NamedTuple):
    """One scope's queue. It stays valid until its `stamp` changes or `until` passes."""

    # The scope's version, the organization's, and the number of confirmations, which affects the order.
    stamp: tuple[int, int, int]
    until: datetime | None
    lines: list[tuple[queue.Priority, ItemRef]]


class Tally:
    """One line for each item of several scopes, in the order of `queue.organization_queue`."""

    def __init__(self, scopes: Mapping[UUID, _Counted], kept_pairs: set[str]) -> None:
        self.scopes, self.kept_pairs = scopes, kept_pairs
        self.lines = queue.arranged([line for counted in scopes.values() for line in counted.lines])
        self.by_scope = Counter({pk: len(counted.lines) for pk, counted in scopes.items()})
        self.by_reason = {reason: [line for line in self.lines if line.reason is reason] for reason in Reason}


def organization_tally(actor: Actor) -> Tally:
    """Summarize the queues of every scope that the actor can reach."""
    require(actor, organization_scope(actor), Need.READ)
    return cache.refreshed(
        ("tally", actor.organization.pk, actor.only_project_id, actor.key and actor.key.author),
        lambda old: _refresh(actor, old or Tally({}, set())),
        lambda new: cache.estimated_bytes(len(new.scopes) + len(new.lines)),
    )


def _refresh(actor: Actor, old: Tally) -> Tally:
    # Read the stamps before counting, so that a scope which changes meanwhile is counted again next time.
    versions, now = scope_versions(actor), timezone.now()
    confirmations = Confirmation.objects.filter(note__scope__organization=actor.organization)
    confirmed = dict(confirmations.values_list("note__scope").annotate(Count("pk")))
    stamps = {pk: (version, versions[0][1], confirmed.get(pk, 0)) for pk, version, _ in versions}
    counted = {
        pk: each
        for pk, each in old.scopes.items()
        if each.stamp == stamps.get(pk) and not has_passed(each.until, now)
    }
    if len(counted) == len(old.scopes) == len(stamps):
        return old
    kept_pairs = queue.kept_pairs(actor.organization.pk)
    if old.kept_pairs - kept_pairs:
        # A "Keep both" has been undone, and its pair may have moved to any scope since it was decided.
        counted = {}
    for scope in scopes_by_id(actor, [pk for pk in stamps if pk not in counted]):
        until, queued = queue.next_change_by_time(actor, scope), queue.waiting(actor, scope)
        lines = list(zip(queue.priorities(queued), (_ref_to(*entry) for entry in queued), strict=True))
        counted[scope.pk] = _Counted(stamps[scope.pk], until, lines)
    return Tally({pk: counted[pk] for pk in stamps if pk in counted}, kept_pairs)


def waiting_total(actor: Actor, scope: Scope) -> int:
    """The number on the Review tab: the queue's items, and the findings that are not yet closed."""
    is_all = scope.is_organization
    items = len(organization_tally(actor).lines) if is_all else queue.waiting_count(actor, scope)
    return items + waiting_findings(actor, scope).total()


def items_of(actor: Actor, lines: Sequence[ItemRef]) -> list[queue.Queued]:
    """Load the review items for these lines of a `Tally`, except any that were decided since it was made."""
    scopes = {scope.pk: scope for scope in scopes_by_id(actor, list({line.scope_id for line in lines}))}
    found = {
        _ref_to(scope, item): (scope, item)
        for pk, reason in {(line.scope_id, line.reason) for line in lines if line.scope_id in scopes}
        for scope, item in queue.waiting(actor, scopes[pk], reason)
    }
    return [found[line] for line in lines if line in found]


def _ref_to(scope: Scope, item: Item) -> ItemRef:
    return ItemRef(scope.pk, item.reason, (item.subject.id, item.related.id if item.related else ""))
