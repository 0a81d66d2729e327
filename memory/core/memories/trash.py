"""Deleting to the trash."""

from collections.abc import Sequence

from accounts.actor import Actor
from memory.common.rights import Right
from memory.common.vocabulary import Source, Status
from memory.core.access import Need, require
from memory.core.changes import writing
from memory.core.memories import records
from memory.core.memories.locking import writing_memories
from memory.core.memories.outcomes import Outcome
from memory.models import Memory, Scope


def delete(actor: Actor, memories: Sequence[Memory]) -> Outcome:
    with writing_memories(actor, Need.WRITE, memories) as (change, memories):
        records.trash(change, [memory for memory in memories if memory.status != Status.TRASHED])
    return Outcome.of(change, memories)


def clear(actor: Actor, scope: Scope, *, only_learned: bool = False) -> Outcome:
    """Delete the scope's own active memories and notes, or just the notes."""
    require(actor, scope, Need.WRITE)
    actor.require(Right.USE_TRASH)
    with writing(actor, Need.WRITE, scope) as change:
        active = scope.memories.filter(status=Status.ACTIVE)
        memories = list(active.filter(source=Source.LEARNED) if only_learned else active)
        records.trash(change, memories)
    return Outcome.of(change, memories)
