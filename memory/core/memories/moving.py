"""Moving memories to another project, or to the organization."""

from collections.abc import Sequence

from accounts.actor import Actor
from memory.common.refusals import Invalid
from memory.common.vocabulary import Source, Status
from memory.core.access import Need
from memory.core.changes import Change
from memory.core.memories import flags, records, slots
from memory.core.memories.locking import writing_memories
from memory.core.memories.outcomes import Outcome
from memory.models import Action, Memory, Scope


def move(actor: Actor, memories: Sequence[Memory], target: Scope, *, dry_run: bool = False) -> Outcome:
    with writing_memories(actor, Need.WRITE, memories, target, dry_run=dry_run) as (change, memories):
        moving = [memory for memory in memories if memory.scope_id != target.pk]
        for memory in moving:
            relocate(change, memory, target)
    return Outcome.of(change, moving)


def relocate(change: Change, memory: Memory, target: Scope) -> None:
    if memory.source == Source.LEARNED:
        raise Invalid(f"“{memory.title}” is a learned note. Approve it before moving it.")
    if memory.status == Status.ACTIVE:
        slots.admit(change, target, memory)
    records.update(change, [memory], Action.MOVE, scope=target, active_since=change.now)
    flags.take_along(change, memory)
