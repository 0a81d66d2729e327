"""How each project of the organization is doing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, OuterRef, Subquery

from accounts.actor import Actor
from memory.core.access import visible_scopes
from memory.core.reading import organization_memories
from memory.core.usage import NEARLY_FULL
from memory.models import Receipt, Scope
from memory.rules.vocabulary import Source, Status


@dataclass(frozen=True)
class Standing:
    scope: Scope
    used: int
    notes: int
    last_briefing: datetime | None

    @property
    def nearly_full(self) -> bool:
        return self.used >= self.scope.max_memories * NEARLY_FULL


def standings(actor: Actor, scopes: Sequence[Scope]) -> list[Standing]:
    active = organization_memories(actor).filter(scope__in=scopes, status=Status.ACTIVE)
    held = Counter(
        {(pk, source): n for pk, source, n in active.values_list("scope", "source").annotate(Count("pk"))}
    )
    latest = Receipt.objects.filter(scope=OuterRef("pk")).order_by("-created_at").values("created_at")[:1]
    shown = visible_scopes(actor).filter(pk__in=[scope.pk for scope in scopes])
    briefed = dict(shown.annotate(last=Subquery(latest)).values_list("pk", "last"))
    return [
        Standing(
            scope,
            used=held[scope.pk, Source.MANUAL],
            notes=held[scope.pk, Source.LEARNED],
            last_briefing=briefed.get(scope.pk),
        )
        for scope in scopes
    ]
