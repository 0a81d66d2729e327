"""Archiving, restoring and moving memories, one or many at a time."""

from collections.abc import Sequence

from accounts.actor import Actor
from accounts.refusals import Invalid
from memory.core import admission, records
from memory.core.access import Need, require
from memory.core.changes import Change
from memory.core.outcomes import Outcome
from memory.core.reading import changing
from memory.models import Action, Memory, Scope
from memory.rules.vocabulary import ArchiveReason, Source, Status


def archive(actor: Actor, memories: Sequence[Memory]) -> Outcome:
    with changing(actor, Need.ARCHIVE, memories) as (change, memories):
        put_away(change, memories)
    return Outcome.of(change, change.touched(Action.ARCHIVE))


def restore(actor: Actor, memories: Sequence[Memory]) -> Outcome:
    """Out of the archive or the trash. What was archived before it was deleted goes back to the archive."""
    with changing(actor, Need.ARCHIVE, memories) as (change, memories):
        for memory in memories:
            bring_back(change, memory)
    return Outcome.of(change, change.touched(Action.RESTORE))


def move(actor: Actor, memories: Sequence[Memory], target: Scope) -> Outcome:
    with changing(actor, Need.WRITE, memories, target) as (change, memories):
        moving = [memory for memory in memories if memory.scope_id != target.pk]
        for memory in moving:
            relocate(change, memory, target)
    return Outcome.of(change, moving)


def put_away(change: Change, memories: Sequence[Memory]) -> None:
    records.archive(change, [m for m in memories if m.status == Status.ACTIVE], ArchiveReason.PERSON)


def bring_back(change: Change, memory: Memory) -> None:
    if memory.status == Status.ACTIVE:
        return
    if memory.status == Status.TRASHED:
        require(change.actor, memory.scope, Need.WRITE)
        if memory.archive_reason:
            records.update(change, [memory], Action.RESTORE, status=Status.ARCHIVED, trashed_at=None)
            return
    admission.admit(change, memory.scope, memory)
    records.update(
        change,
        [memory],
        Action.RESTORE,
        status=Status.ACTIVE,
        archive_reason="",
        trashed_at=None,
        active_since=change.now,
    )


def relocate(change: Change, memory: Memory, target: Scope) -> None:
    if memory.source == Source.LEARNED:
        raise Invalid(f"“{memory.title}” is a learned note. Approve it before moving it.")
    if memory.status == Status.ACTIVE:
        admission.admit(change, target, memory)
    records.update(change, [memory], Action.MOVE, scope=target, active_since=change.now)
