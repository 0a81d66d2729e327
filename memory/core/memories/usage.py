"""How full a scope is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, OuterRef, Subquery

from accounts.actor import Actor
from memory.common.limits import LEARNED_BYTES
from memory.common.vocabulary import Importance, Source, Status
from memory.core.access import Need, require, visible_scopes
from memory.core.memories.slots import active as active_in
from memory.core.memories.slots import next_to_prune, slots_used
from memory.core.snapshot.authors import authors_of
from memory.core.visibility import organization_memories
from memory.models import Memory, Receipt, Scope

NEARLY_FULL = 0.9


@dataclass(frozen=True)
class Usage:
    used: int
    slots: int
    notes: int
    # The size of the notes of the author who has the most. Each author has `note_limit`.
    note_bytes: int
    # The memory to be pruned first once the slots run out. None if all are of high importance.
    next_out: Memory | None
    note_limit: int = LEARNED_BYTES

    @property
    def full(self) -> bool:
        return self.used >= self.slots

    @property
    def nearly_full(self) -> bool:
        return self.used >= self.slots * NEARLY_FULL


def usage(actor: Actor, scope: Scope) -> Usage:
    require(actor, scope, Need.READ)
    sizes = dict(active_in(scope, Source.LEARNED).values_list("pk", "size"))
    by_author = Counter[str]()
    for pk, authors in authors_of(list(sizes)).items():
        by_author.update(dict.fromkeys(authors, sizes[pk]))
    return Usage(
        used=slots_used(scope),
        slots=scope.max_memories,
        notes=len(sizes),
        note_bytes=max(by_author.values(), default=0),
        next_out=next_to_prune(scope, Importance.HIGH),
    )


@dataclass(frozen=True)
class ProjectUsage:
    scope: Scope
    used: int
    notes: int
    last_briefing: datetime | None

    @property
    def nearly_full(self) -> bool:
        return self.used >= self.scope.max_memories * NEARLY_FULL


def usage_by_project(actor: Actor, scopes: Sequence[Scope]) -> list[ProjectUsage]:
    active = organization_memories(actor).filter(scope__in=scopes, status=Status.ACTIVE)
    held = Counter(
        {(pk, source): n for pk, source, n in active.values_list("scope", "source").annotate(Count("pk"))}
    )
    latest = Receipt.objects.filter(scope=OuterRef("pk")).order_by("-created_at").values("created_at")[:1]
    shown = visible_scopes(actor).filter(pk__in=[scope.pk for scope in scopes])
    briefed = dict(shown.annotate(last=Subquery(latest)).values_list("pk", "last"))
    return [
        ProjectUsage(
            scope,
            used=held[scope.pk, Source.MANUAL],
            notes=held[scope.pk, Source.LEARNED],
            last_briefing=briefed.get(scope.pk),
        )
        for scope in scopes
    ]
