"""The few ways in which a memory's row changes. Each leaves an event; none checks a rule."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from memory.common import text
from memory.common.origins import Origin
from memory.common.vocabulary import ArchiveReason, Status
from memory.core.changes import Change, State, in_chunks
from memory.core.memories import flags
from memory.core.memories.fields import VERSIONED, fields_of
from memory.core.memories.rejected import reject
from memory.models import Action, Memory, Revision, Scope, StoredVector

_REVISION_FIELDS = (*VERSIONED, "version", "editor", "door", "updated_at")

_ARCHIVE_ACTIONS = {
    ArchiveReason.PERSON: Action.ARCHIVE,
    ArchiveReason.PRUNED: Action.PRUNE,
    ArchiveReason.TRIMMED: Action.TRIM,
    ArchiveReason.SUPERSEDED: Action.SUPERSEDE,
    ArchiveReason.EXPIRED: Action.LAPSE,
}


def state(memory: Memory) -> State:
    return {
        "scope": str(memory.scope_id),
        "status": memory.status,
        "archive_reason": memory.archive_reason,
        "version": memory.version,
        "active_since": memory.active_since.isoformat(),
    }


def derive(memory: Memory) -> None:
    memory.repeat_key = text.repeat_key(memory.title, memory.content, memory.paths)
    memory.content_key = text.content_key(memory.content, memory.paths)
    memory.folded = text.fold(f"{memory.title}\n{memory.content}")
    memory.size = sum(map(text.byte_size, (memory.title, memory.content, *memory.paths)))


def draft(scope: Scope, **fields: Any) -> Memory:
    """A memory that is not stored yet."""
    memory = Memory(scope=scope, **fields)
    derive(memory)
    return memory


def sign(change: Change, memory: Memory) -> None:
    """Make a draft this change's own work."""
    memory.author, memory.key = change.actor.name, change.actor.key
    memory.created_at = memory.active_since = change.now
    for field, value in change.signature.items():
        setattr(memory, field, value)


def insert(change: Change, memories: Sequence[Memory], action: Action) -> None:
    Memory.objects.bulk_create(memories, batch_size=500)
    for memory in memories:
        change.record(memory.scope_id, memory, action, after=state(memory))
    _watch_expiries(change, memories)


def revise(change: Change, memory: Memory, action: Action, **fields: Any) -> None:
    """Store a new version and keep the old one. Values that are already there change nothing."""
    if fields_of(memory, fields) == fields:
        return
    before = state(memory)
    Revision.objects.create(memory=memory, **fields_of(memory, _REVISION_FIELDS))
    for field, value in {**fields, **change.signature, "version": memory.version + 1}.items():
        setattr(memory, field, value)
    derive(memory)
    memory.save()
    change.record(memory.scope_id, memory, action, before, state(memory))
    _watch_expiries(change, [memory])


def update(change: Change, memories: Sequence[Memory], action: Action, **fields: Any) -> None:
    """Change status or scope, which makes no new version."""
    for chunk in in_chunks(memories):
        Memory.objects.filter(pk__in=[memory.pk for memory in chunk]).update(**fields)
    for memory in memories:
        before, old_scope_id = state(memory), memory.scope_id
        for field, value in fields.items():
            setattr(memory, field, value)
        for scope_id in dict.fromkeys([old_scope_id, memory.scope_id]):
            change.record(scope_id, memory, action, before, state(memory))
    _watch_expiries(change, memories)


def _watch_expiries(change: Change, memories: Sequence[Memory]) -> None:
    for memory in memories:
        if memory.expires_at and memory.status == Status.ACTIVE:
            scope = change.scopes[memory.scope_id]
            if scope.next_expiry is None or memory.expires_at < scope.next_expiry:
                set_next_expiry(scope, memory.expires_at)


def set_next_expiry(scope: Scope, moment: datetime | None) -> None:
    scope.next_expiry = moment
    scope.save(update_fields=["next_expiry"])


def set_origin(change: Change, memory: Memory, origin: Origin | None, action: Action) -> None:
    """Makes no new version. Call it before any other change to the memory, so that Undo finds the old one."""
    old, memory.origin = memory.origin, origin._asdict() if origin else None
    if old != memory.origin:
        memory.save(update_fields=["origin"])
        # An event holds none of a memory's text.
        kept = old and {name: old[name] for name in old.keys() - {"heading", "description"}}
        change.record(memory.scope_id, memory, action, state(memory) | {"origin": kept}, state(memory))


def archive(change: Change, memories: Sequence[Memory], reason: ArchiveReason) -> None:
    update(change, memories, _ARCHIVE_ACTIONS[reason], status=Status.ARCHIVED, archive_reason=reason)


def supersede(change: Change, copies: Sequence[Memory], kept: Memory) -> None:
    """Archive memories whose fact lives on in `kept`."""
    if copies:
        archive(change, copies, ArchiveReason.SUPERSEDED)
        # Erasing either one has to find the other, however the merge reworded it.
        for event in change.events[-len(copies) :]:
            event.before = {**(event.before or {}), "superseded_by": str(kept.pk)}
        flags.hand_over(change, copies, kept)


def trash(change: Change, memories: Sequence[Memory], action: Action = Action.DELETE) -> None:
    update(change, memories, action, status=Status.TRASHED, trashed_at=change.now)


def destroy(change: Change, memories: Sequence[Memory], action: Action) -> None:
    """Remove the rows, and with them everything that holds their text."""
    for memory in memories:
        change.record(memory.scope_id, memory, action, before=state(memory))
    turned_down = [memory for memory in memories if memory.archive_reason == ArchiveReason.PERSON]
    for scope_id in {memory.scope_id for memory in turned_down}:
        reject(
            change, change.scopes[scope_id], [m.content_key for m in turned_down if m.scope_id == scope_id]
        )
    for chunk in in_chunks(memories):
        ids = [memory.pk for memory in chunk]
        Memory.objects.filter(pk__in=ids).delete()
        StoredVector.objects.filter(subject_id__in=ids).delete()
