"""What a reviewer's weekly digest says.

Sent mail cannot be erased, so it holds only the titles of memories, and no text of agents' notes.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from accounts.actor import Actor
from memory.common.rights import Right
from memory.common.vocabulary import Reason
from memory.core.access import all_scopes
from memory.core.memories import pruned
from memory.core.review.queue import organization_queue
from memory.models import Scope

FIRST_ITEMS = 5


@dataclass(frozen=True)
class Line:
    scope: Scope
    reason: Reason
    # The titles of the item's memories. Notes are only counted. An item with neither is about a file.
    titles: list[str]
    notes: int


@dataclass(frozen=True)
class Digest:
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
            item.reason,
            titles=[entry.title for entry in item.entries if not entry.learned],
            notes=sum(entry.learned for entry in item.entries),
        )
        for scope, item in queued[:FIRST_ITEMS]
    ]
    lost = {
        scope: summary
        for scope in all_scopes(actor)
        if (summary := pruned.summarize(actor, scope)) and (since is None or summary.latest > since)
    }
    return Digest(dict(waiting), first, lost) if waiting or lost else None
