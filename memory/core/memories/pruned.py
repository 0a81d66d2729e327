"""What was pruned lately, and bringing it back under a higher limit."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.fields.json import KT
from django.utils import timezone

from accounts.actor import Actor
from memory.common.limits import MOST_SLOTS, PRUNED_DAYS
from memory.common.refusals import MemoryFull
from memory.common.vocabulary import ArchiveReason, Importance, Source, Status
from memory.core.access import Need, require
from memory.core.changes import writing
from memory.core.memories import reading, records, slots
from memory.core.settings import apply_settings
from memory.models import Action, Event, Memory, Scope

_TITLES = 3
# A raised limit leaves some slots free, or the next memory would prune again.
_HEADROOM = 1.25
_LIMIT_STEP = 50


@dataclass(frozen=True)
class Summary:
    count: int
    titles: list[str]
    # The imported files that they came from, each with how many did. The largest count is first.
    files: list[tuple[str, int]]
    latest: datetime


@dataclass(frozen=True)
class Restored:
    batch: UUID
    memories: list[Memory]
    # These stay archived, because an active memory says the same or even the highest limit is full.
    repeats: list[Memory]
    without_room: list[Memory]
    superseded_notes: list[Memory]
    raised_to: int | None


def list_pruned(actor: Actor, scope: Scope) -> QuerySet[Memory]:
    """The recently pruned memories that are still archived and have not expired, the latest first."""
    # A memory that an Undo had no room for counts as pruned by that Undo.
    no_room = Q(action=Action.UNDO, after__archive_reason=ArchiveReason.PRUNED.value)
    no_room &= ~Q(before__archive_reason=ArchiveReason.PRUNED.value)
    prunings = Event.objects.filter(Q(action=Action.PRUNE) | no_room, subject_id=OuterRef("pk"))
    return (
        reading.list_memories(actor, scope, status=Status.ARCHIVED, source=Source.MANUAL)
        .filter(archive_reason=ArchiveReason.PRUNED)
        .exclude(expires_at__lte=timezone.now())
        .alias(pruned_at=Subquery(prunings.order_by("-pk").values("created_at")[:1]))
        .filter(pruned_at__gte=timezone.now() - timedelta(days=PRUNED_DAYS))
        .order_by("-pruned_at", "id")
    )


def summarize(actor: Actor, scope: Scope) -> Summary | None:
    require(actor, scope, Need.READ)
    # Most projects have pruned nothing, and this query finds that out much faster than the one below.
    if not scope.memories.filter(status=Status.ARCHIVED, archive_reason=ArchiveReason.PRUNED).exists():
        return None
    pruned = list_pruned(actor, scope)
    by_file = pruned.order_by().values_list(KT("origin__file")).annotate(Count("pk"), latest=Max("pruned_at"))
    if not (groups := sorted(by_file, key=lambda group: (-group[1], group[0] or ""))):
        return None
    return Summary(
        count=sum(count for _, count, _ in groups),
        titles=list(pruned.values_list("title", flat=True)[:_TITLES]),
        files=[(file, count) for file, count, _ in groups if file],
        latest=max(latest for _, _, latest in groups),
    )


def limit_for(scope: Scope, needed: int) -> int:
    """The limit that `needed` memories call for: the current one if they fit, or a round, higher one."""
    if needed <= scope.max_memories:
        return scope.max_memories
    return min(MOST_SLOTS, math.ceil(needed * _HEADROOM / _LIMIT_STEP) * _LIMIT_STEP)


def restore_pruned(actor: Actor, scope: Scope) -> Restored:
    """Restore pruned memories, raising the limit if needed. The most important and latest come first."""
    with writing(actor, Need.CONFIGURE, scope) as change:
        pruned = sorted(list_pruned(actor, scope), key=lambda memory: -Importance(memory.importance).weight)
        used, duplicates = slots.slots_used(scope), slots.Repeats(scope, pruned)
        back: list[Memory] = []
        without_room: list[Memory] = []
        repeats: list[tuple[Memory, Memory]] = []
        for memory in pruned:
            memory.scope = scope
            if existing := duplicates.repeated_by(memory):
                repeats.append((memory, existing))
            elif used + len(back) < MOST_SLOTS:
                duplicates.add(memory)
                back.append(memory)
            else:
                without_room.append(memory)
        if without_room and not back:
            raise MemoryFull(
                f"All {MOST_SLOTS:,} slots are in use, and the limit cannot be higher. "
                "Archive some memories first."
            )
        raised_to = None
        if used + len(back) > scope.max_memories:
            # Count the repeats too, so that the limit is the one that the page announced.
            raised_to = limit_for(scope, used + len(pruned))
            apply_settings(change, scope, {"max_memories": raised_to})
        records.reactivate(change, back)
        for memory, existing in repeats:
            records.supersede(change, [memory], existing)
        duplicates.supersede_notes(change)
    notes = [memory for memory in change.touched(Action.SUPERSEDE) if memory.source == Source.LEARNED]
    return Restored(change.batch, back, [memory for memory, _ in repeats], without_room, notes, raised_to)
