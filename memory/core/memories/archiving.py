"""Archiving and restoring memories, one or many at a time."""

from collections.abc import Sequence

from accounts.actor import Actor
from memory.common.vocabulary import ArchiveReason, Status
from memory.core.access import Need, require
from memory.core.changes import Change
from memory.core.memories import expiry, records, slots
from memory.core.memories.locking import writing_memories
from memory.core.memories.outcomes import Outcome
from memory.models import Action, Memory


def archive(actor: Actor, memories: Sequence[Memory]) -> Outcome:
    with writing_memories(actor, Need.ARCHIVE, memories) as (change, memories):
        archive_active(change, memories)
    return Outcome.of(change, change.touched(Action.ARCHIVE))


def restore(actor: Actor, memories: Sequence[Memory], *, dry_run: bool = False) -> Outcome:
    """Out of the archive or the trash. What was archived before it was deleted goes back to the archive."""
    with writing_memories(actor, Need.ARCHIVE, memories, dry_run=dry_run) as (change, memories):
        for memory in memories:
            restore_one(change, memory)
    return Outcome.of(change, change.touched(Action.RESTORE))


def archive_active(change: Change, memories: Sequence[Memory]) -> None:
    records.archive(change, [m for m in memories if m.status == Status.ACTIVE], ArchiveReason.PERSON)


def restore_one(change: Change, memory: Memory) -> None:
    if memory.status == Status.ACTIVE:
        return
    if memory.status == Status.TRASHED:
        require(change.actor, memory.scope, Need.WRITE)
        if memory.archive_reason:
            records.update(change, [memory], Action.RESTORE, status=Status.ARCHIVED, trashed_at=None)
            return
    expiry.lift_if_passed(change, memory)
    slots.admit(change, memory.scope, memory)
    records.update(
        change,
        [memory],
        Action.RESTORE,
        status=Status.ACTIVE,
        archive_reason="",
        trashed_at=None,
        active_since=change.now,
    )
