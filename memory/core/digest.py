"""What a reviewer's weekly digest says.

Sent mail cannot be erased, so it holds only the titles of memories, and no text of agents' notes.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count
from django.utils import timezone

from accounts.actor import Actor
from memory.common.rights import Right
from memory.common.vocabulary import Reason, Source, Status
from memory.core.access import all_scopes, organization_scope
from memory.core.memories import pruned
from memory.core.review.queue import organization_queue
from memory.core.runs.insights import note_events
from memory.core.visibility import organization_memories
from memory.models import Memory, Scope

FIRST_ITEMS = 5


@dataclass(frozen=True)
class Line:
    scope: Scope
    key: str
    reason: Reason
    # The titles of the item's memories. Notes are only counted. An item with neither is about a file.
    titles: list[str]
    notes: int


@dataclass(frozen=True)
class Digest:
    # How many notes agents have learned since the last digest, and the latest ones that were approved.
    learned: dict[Scope, int]
    approved: list[Memory]
    # Both the scopes and the reasons within each scope are sorted with the most urgent first.
    waiting: dict[Scope, Counter[Reason]]
    first: list[Line]
    pruned: dict[Scope, pruned.Summary]


def gather(actor: Actor, *, since: datetime | None) -> Digest | None:
    """The digest's contents, or None if nothing awaits review and nothing was pruned after `since`."""
    actor.require(Right.REVIEW)
    queued = organization_queue(actor)
    waiting: dict[Scope, Counter[Reason]] = defaultdict(Counter)
    for scope, item in queued:
        waiting[scope][item.reason] += 1
    first = [
        Line(
            scope,
            item.key,
            item.reason,
            titles=[entry.title for entry in item.entries if not entry.learned],
            notes=sum(entry.learned for entry in item.entries),
        )
        for scope, item in queued[:FIRST_ITEMS]
    ]
    scopes = all_scopes(actor)
    lost = {
        scope: summary
        for scope in scopes
        if (summary := pruned.summarize(actor, scope)) and (since is None or summary.latest > since)
    }
    if not (waiting or lost):
        return None
    start = since or timezone.now() - timedelta(weeks=1)
    notes, approvals = note_events(actor, organization_scope(actor), start)
    counts = dict(notes.values_list("scope").annotate(Count("pk")))
    learned = {scope: counts[scope.pk] for scope in scopes if scope.pk in counts}
    approved = organization_memories(actor).filter(
        pk__in=approvals.values("subject_id"), status=Status.ACTIVE, source=Source.MANUAL
    )
    return Digest(learned, list(approved.order_by("-active_since")[:FIRST_ITEMS]), dict(waiting), first, lost)
