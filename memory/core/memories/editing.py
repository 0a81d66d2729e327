"""Adding, editing, archiving, restoring, moving and deleting memories."""

from collections.abc import Sequence
from typing import Any

from accounts.actor import Actor
from memory.common.refusals import Invalid, StaleEdit
from memory.common.rights import Right
from memory.common.vocabulary import ArchiveReason, Importance, Source, Status
from memory.core.access import Need, require, with_inherited
from memory.core.briefing.composing import budget_warnings, budget_warnings_in
from memory.core.changes import Change, writing
from memory.core.memories import expiry, flags, records, slots
from memory.core.memories.fields import Fields, clean_fields, retitled, texts_in
from memory.core.memories.records import WriteResult, writing_memories
from memory.core.screening import refuse_secrets
from memory.core.similarity.pairs import compare_after_write, compare_newcomer
from memory.models import Action, Memory, Scope


def create_memory(
    actor: Actor, scope: Scope, *, not_secret: bool = False, replaces: Memory | None = None, **given: Any
) -> WriteResult:
    """Add a memory. If the same one is already active, return that one instead, marked as a `duplicate`.

    If `replaces` is given, that memory is archived first, so the new one takes its slot and prunes nothing.
    """
    require(actor, scope, Need.WRITE)
    fields = clean_fields(**{"importance": Importance.MEDIUM} | given)
    memory = records.draft(scope, **fields)
    if replaces and replaces.scope_id != scope.pk:
        raise Invalid(f"A new memory can only replace one of this {scope.kind}'s own.")
    if replaces and replaces.source == Source.LEARNED:
        raise Invalid(f"“{replaces.title}” is a learned note. Approve or archive it instead.")
    with writing_memories(actor, Need.WRITE, [replaces] if replaces else [], scope) as (change, replaced):
        refuse_secrets(actor, texts_in(fields), not_secret=not_secret)
        expiry.refuse_past(change, memory.expires_at)
        duplicates = slots.Repeats(scope, [memory])
        existing = duplicates.repeated_by(memory)
        leaving = [old for old in replaced if old.status == Status.ACTIVE and old != existing]
        records.supersede(change, leaving, existing or memory)
        if existing:
            slots.raise_importance(change, existing, memory)
            expiry.extend_for_repeat(change, existing, memory)
        else:
            slots.make_room(change, scope, memory)
            duplicates.add(memory)
            duplicates.supersede_notes(change)
            records.sign(change, memory)
            records.insert(change, [memory], Action.CREATE)
        if leaving:
            flags.close_corrected(change, existing or memory)
    scopes = with_inherited(actor, scope)
    alike = [] if existing else compare_newcomer(scopes, memory)
    return WriteResult.of(
        change,
        [existing or memory],
        duplicate=existing is not None,
        similar=[entry for entry in alike if not entry.learned],
        warnings=budget_warnings_in(actor, scopes),
    )


def edit_memory(
    actor: Actor,
    memory: Memory,
    *,
    status: str | None = None,
    version: int | None = None,
    not_secret: bool = False,
    **given: Any,
) -> WriteResult:
    """Change the given fields. If `version` is given and is not the current one, the edit is refused."""
    only_status = status is not None and all(value is None for value in given.values())
    with writing_memories(actor, Need.ARCHIVE if only_status else Need.WRITE, [memory]) as (change, [memory]):
        fields = clean_fields(**given)
        if status not in (None, Status.ACTIVE, Status.ARCHIVED):
            raise Invalid.about("status", "must be one of: active, archived.")
        refuse_stale(memory, version)
        if status == Status.ARCHIVED:
            archive_active(change, [memory])
        if fields:
            rewrite(change, memory, fields, not_secret=not_secret)
        if status == Status.ACTIVE:
            restore_one(change, memory)
        elif "expires_at" in fields and memory.archive_reason == ArchiveReason.EXPIRED:
            change.remarks.append("It stays in the archive until it is restored.")
    compare_after_write(with_inherited(actor, memory.scope))
    return WriteResult.of(change, [memory], warnings=budget_warnings(actor, memory.scope))


def edit_all(
    actor: Actor, memories: Sequence[Memory], *, not_secret: bool = False, **given: Any
) -> WriteResult:
    """Give several memories the same values, such as an importance or paths, as one batch."""
    with writing_memories(actor, Need.WRITE, memories) as (change, memories):
        fields = clean_fields(**given)
        for memory in memories:
            rewrite(change, memory, fields, not_secret=not_secret)
    return WriteResult.of(change, memories)


def refuse_stale(memory: Memory, version: int | None) -> None:
    if version is not None and version != memory.version:
        raise StaleEdit(
            f"This edit was made from version {version}, but {memory.editor} has saved version "
            f"{memory.version}. Read that one, then edit again.",
            version=memory.version,
            title=memory.title,
            content=memory.content,
        )


def rewrite(change: Change, memory: Memory, fields: Fields, *, not_secret: bool = False) -> None:
    """Store cleaned `fields` as the memory's next version."""
    if memory.source == Source.LEARNED:
        raise Invalid(f"“{memory.title}” is a learned note, which is read-only. Approve it to edit it.")
    if memory.status == Status.TRASHED:
        raise Invalid(f"“{memory.title}” is in the trash. Restore it to edit it.")
    texts = texts_in(fields)
    refuse_secrets(change.actor, texts, not_secret=not_secret)
    if fields.get("expires_at") != memory.expires_at:
        expiry.refuse_past(change, fields.get("expires_at"))
    old_key = memory.content_key
    # An agent that sends a title has chosen it. A form always sends one, even if nobody looked at it.
    if not (change.actor.is_agent and "title" in fields):
        fields = retitled(memory, fields)
    records.revise(change, memory, Action.EDIT, **fields)
    if memory.content_key != old_key:
        flags.close_corrected(change, memory)
    if texts and memory.status == Status.ACTIVE:
        slots.refuse_repeat(change, memory.scope, memory)


def archive(actor: Actor, memories: Sequence[Memory]) -> WriteResult:
    with writing_memories(actor, Need.ARCHIVE, memories) as (change, memories):
        archive_active(change, memories)
    return WriteResult.of(change, change.touched(Action.ARCHIVE))


def restore(actor: Actor, memories: Sequence[Memory], *, dry_run: bool = False) -> WriteResult:
    """Restore archived or trashed memories. One that was trashed from the archive returns there."""
    with writing_memories(actor, Need.ARCHIVE, memories, dry_run=dry_run) as (change, memories):
        for memory in memories:
            restore_one(change, memory)
    return WriteResult.of(change, change.touched(Action.RESTORE))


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
    expiry.remove_if_passed(change, memory)
    slots.admit(change, memory.scope, memory)
    records.reactivate(change, [memory])


def move(actor: Actor, memories: Sequence[Memory], target: Scope, *, dry_run: bool = False) -> WriteResult:
    with writing_memories(actor, Need.WRITE, memories, target, dry_run=dry_run) as (change, memories):
        moving = [memory for memory in memories if memory.scope_id != target.pk]
        for memory in moving:
            relocate(change, memory, target)
    return WriteResult.of(change, moving)


def relocate(change: Change, memory: Memory, target: Scope) -> None:
    if memory.source == Source.LEARNED:
        raise Invalid(f"“{memory.title}” is a learned note. Approve it before moving it.")
    if memory.status == Status.ACTIVE:
        slots.admit(change, target, memory)
    records.update(change, [memory], Action.MOVE, scope=target, active_since=change.now)
    flags.follow_move(change, memory)


def delete(actor: Actor, memories: Sequence[Memory]) -> WriteResult:
    with writing_memories(actor, Need.WRITE, memories) as (change, memories):
        records.trash(change, [memory for memory in memories if memory.status != Status.TRASHED])
    return WriteResult.of(change, memories)


def clear(actor: Actor, scope: Scope, *, only_learned: bool = False) -> WriteResult:
    """Delete the scope's own active memories and notes, or just the notes."""
    require(actor, scope, Need.WRITE)
    actor.require(Right.USE_TRASH)
    with writing(actor, Need.WRITE, scope) as change:
        active = scope.memories.filter(status=Status.ACTIVE)
        memories = list(active.filter(source=Source.LEARNED) if only_learned else active)
        records.trash(change, memories)
    return WriteResult.of(change, memories)
