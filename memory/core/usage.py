"""How full a scope is."""

from dataclasses import dataclass

from django.db.models import Count, Sum

from accounts.actor import Actor
from memory.core import admission
from memory.core.access import Need, require
from memory.models import Memory, Scope
from memory.rules.limits import LEARNED_BYTES
from memory.rules.pruning import gives_way_to
from memory.rules.vocabulary import Importance, Source

NEARLY_FULL = 0.9


@dataclass(frozen=True)
class Usage:
    used: int
    slots: int
    notes: int
    note_bytes: int
    # The first to be pruned once the slots run out. None: only high memories are held.
    next_out: Memory | None
    note_limit: int = LEARNED_BYTES

    @property
    def full(self) -> bool:
        return self.used >= self.slots

    @property
    def nearly_full(self) -> bool:
        return self.used >= self.slots * NEARLY_FULL

    def would_prune(self, newcomer: Importance) -> Memory | None:
        """What a new memory would prune. None in a full scope means that it would be refused."""
        if self.full and self.next_out and self.next_out.importance in gives_way_to(newcomer):
            return self.next_out
        return None


def usage(actor: Actor, scope: Scope) -> Usage:
    require(actor, scope, Need.READ)
    notes = admission.active(scope, Source.LEARNED).aggregate(count=Count("*"), size=Sum("size", default=0))
    return Usage(
        used=admission.slots_used(scope),
        slots=scope.max_memories,
        notes=notes["count"],
        note_bytes=notes["size"],
        next_out=admission.next_to_give_way(scope, Importance.HIGH),
    )
