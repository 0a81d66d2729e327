"""Storing changes to memories' rows, and the result that a write returns.

Each change records an event. The rules are checked by the callers, not here.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from accounts.actor import Actor
from memory.common import text
from memory.common.origins import Origin
from memory.common.refusals import NotFound
from memory.common.vocabulary import ArchiveReason, Reason, Status
from memory.core.access import Need
from memory.core.changes import Change, State, in_chunks, may_undo, writing
from memory.core.memories import flags, tracked
from memory.core.memories.fields import VERSIONED, fields_of
from memory.core.snapshot.entry import Entry, Marks
from memory.core.visibility import listed_memories
from memory.database import direct_sql
from memory.models import Action, Decision, Memory, Revision, Scope, StoredVector

_REVISION_FIELDS = (*VERSIONED, "version", "editor", "door", "updated_at")

_ARCHIVE_ACTIONS = {
    ArchiveReason.PERSON: Action.ARCHIVE,
    ArchiveReason.PRUNED: Action.PRUNE,
    ArchiveReason.TRIMMED: Action.TRIM,
    ArchiveReason.SUPERSEDED: Action.SUPERSEDE,
    ArchiveReason.EXPIRED: Action.LAPSE,
    ArchiveReason.REMOVED: Action.ARCHIVE,
}
# A `Decision` stores only this many characters of a rejected text's content key.
KEY_CHARS = 32


@contextmanager
def writing_memories(
    actor: Actor, need: Need, memories: Sequence[Memory], *also: Scope, dry_run: bool = False
) -> Iterator[tuple[Change, list[Memory]]]:
    """Like `writing`, for the memories' scopes and those in `also`. It reloads the memories once locked."""
    scopes = {memory.scope_id: memory.scope for memory in memories}
    ids = list(dict.fromkeys(memory.pk for memory in memories))
    flagging = flags.scopes_with_flags([memory.pk for memory in memories if memory.scope.is_organization])
    with writing(actor, need, *scopes.values(), *also, *flagging, dry_run=dry_run) as change:
        current = listed_memories(actor, list(scopes.values())).in_bulk(ids) if ids else {}
        if len(current) < len(ids):
            raise NotFound("A memory has been moved or deleted in the meantime.")
        for memory in current.values():
            memory.scope = change.scopes[memory.scope_id]
        yield change, [current[pk] for pk in ids]


@dataclass
class WriteResult:
    """The final result of a write to memories. Pass `batch` to Undo to reverse it."""

    batch: UUID
    memories: list[Memory]
    # Those of `memories` that the write changed or decided on.
    changed: list[Memory]
    # Those of `memories` that it then had to archive, to make room for the others.
    crowded_out: list[Memory]
    # Other memories and notes that the write archived.
    pruned: list[Memory]
    trimmed: list[Memory]
    superseded: list[Memory]
    # Whether the writer has every right that an Undo of this write needs.
    may_undo: bool
    duplicate: bool = False
    held: bool = False
    similar: list[Entry] = field(default_factory=list)
    # The warning marks (such as "disputed") of the `similar` entries, by id.
    marks: dict[str, Marks] = field(default_factory=dict)
    # Sentences on the write's side effects. `warnings` repeats them, because REST and MCP send only that.
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, change: Change, memories: list[Memory], **more: Any) -> Self:
        end_states = {event.subject_id: event.after or {} for event in change.events}
        decided = {end.get("memory") for end in end_states.values()}
        for memory in memories:
            # Pruning works on another instance of the row, so the caller's instance may be out of date.
            if end := end_states.get(memory.pk):
                memory.status, memory.archive_reason = end["status"], end["archive_reason"]
        own = set(memories)
        pruned, trimmed = change.touched(Action.PRUNE), change.touched(Action.TRIM)
        displaced = {*pruned, *trimmed}
        affected = [m for m in memories if m.pk in end_states or str(m.pk) in decided]
        return cls(
            change.batch,
            memories,
            changed=[m for m in affected if m not in displaced],
            crowded_out=[m for m in memories if m in displaced],
            pruned=[m for m in pruned if m not in own],
            trimmed=[m for m in trimmed if m not in own],
            superseded=change.touched(Action.SUPERSEDE),
            may_undo=all(may_undo(change.actor, e, change.scopes[e.scope_id]) for e in change.events),
            remarks=change.remarks,
            warnings=[*change.remarks, *more.pop("warnings", ())],
            **more,
        )

    @property
    def undoable(self) -> UUID | None:
        """The batch, unless the write changed nothing or the writer may not undo it."""
        return self.batch if self.may_undo and (self.changed or self.superseded) else None

    @property
    def displaced(self) -> list[Memory]:
        """Everything that was archived for lack of room."""
        return [*self.pruned, *self.trimmed, *self.crowded_out]

    @property
    def memory(self) -> Memory:
        return self.memories[0]


def state(memory: Memory) -> State:
    """What an event records about a memory, before and after a change."""
    return {
        "scope": str(memory.scope_id),
        "status": memory.status,
        "archive_reason": memory.archive_reason,
        "version": memory.version,
        "active_since": memory.active_since.isoformat(),
    }


def derive(memory: Memory) -> None:
    """Set the columns that are computed from the memory's text and patterns."""
    memory.repeat_key = text.repeat_key(memory.title, memory.content, memory.paths, memory.commands)
    memory.content_key = text.content_key(memory.content, memory.paths, memory.commands)
    memory.folded = text.fold(f"{memory.title}\n{memory.content}")
    memory.size = sum(map(text.byte_size, (memory.title, memory.content, *memory.paths, *memory.commands)))


def draft(scope: Scope, **fields: Any) -> Memory:
    """A memory that is not stored yet."""
    memory = Memory(scope=scope, **fields)
    derive(memory)
    return memory


def sign(change: Change, memory: Memory) -> None:
    """Set an unsaved memory's author and times from this change."""
    memory.author, memory.key = change.actor.name, change.actor.key
    memory.created_at = memory.active_since = change.now
    for name, value in change.signature.items():
        setattr(memory, name, value)


def insert(change: Change, memories: Sequence[Memory], action: Action) -> None:
    direct_sql.insert(Memory, memories)
    for memory in memories:
        change.record(memory.scope_id, memory, action, after=state(memory))
    _watch_expiries(change, memories)


def revise(change: Change, memory: Memory, action: Action, **fields: Any) -> None:
    """Store a new version and keep the old one, unless the memory already has these values."""
    if fields_of(memory, fields) == fields:
        return
    before = state(memory)
    Revision.objects.create(memory=memory, **fields_of(memory, _REVISION_FIELDS))
    for name, value in {**fields, **change.signature, "version": memory.version + 1}.items():
        setattr(memory, name, value)
    derive(memory)
    memory.save()
    change.record(memory.scope_id, memory, action, before, state(memory))
    _watch_expiries(change, [memory])


def update(change: Change, memories: Sequence[Memory], action: Action, **fields: Any) -> None:
    """Change status or scope, which makes no new version."""
    if action == Action.DELETE:
        tracked.mark_deleted(memories, deleted=True)
    elif fields.get("status") in (Status.ACTIVE, Status.ARCHIVED):
        tracked.mark_deleted([m for m in memories if m.status == Status.TRASHED], deleted=False)
    for chunk in in_chunks(memories):
        Memory.objects.filter(pk__in=[memory.pk for memory in chunk]).update(**fields)
    for memory in memories:
        before, old_scope_id = state(memory), memory.scope_id
        for name, value in fields.items():
            setattr(memory, name, value)
        for scope_id in dict.fromkeys([old_scope_id, memory.scope_id]):
            change.record(scope_id, memory, action, before, state(memory))
    _watch_expiries(change, memories)


def _watch_expiries(change: Change, memories: Sequence[Memory]) -> None:
    """Bring the scope's `next_expiry` forward, if one of these memories expires before it."""
    for memory in memories:
        if memory.expires_at and memory.status == Status.ACTIVE:
            scope = change.scopes[memory.scope_id]
            if scope.next_expiry is None or memory.expires_at < scope.next_expiry:
                set_next_expiry(scope, memory.expires_at)


def set_next_expiry(scope: Scope, moment: datetime | None) -> None:
    scope.next_expiry = moment
    scope.save(update_fields=["next_expiry"])


def set_origin(change: Change, memory: Memory, origin: Origin | None, action: Action) -> None:
    """Set where a memory was imported from. This makes no new version.

    Call it before any other change to the memory, because Undo reads the old origin from the first event.
    """
    # An origin from an earlier release lacks the newer fields, which Undo has to reset too.
    old = Origin(**memory.origin)._asdict() if memory.origin else None
    memory.origin = origin._asdict() if origin else None
    if old != memory.origin:
        memory.save(update_fields=["origin"])
        # Events must not contain a memory's text, since erasing leaves them alone.
        kept = old and {name: old[name] for name in old.keys() - {"heading", "description"}}
        change.record(memory.scope_id, memory, action, state(memory) | {"origin": kept}, state(memory))


def archive(change: Change, memories: Sequence[Memory], reason: ArchiveReason) -> None:
    update(change, memories, _ARCHIVE_ACTIONS[reason], status=Status.ARCHIVED, archive_reason=reason)


def reactivate(change: Change, memories: Sequence[Memory]) -> None:
    fields = {"status": Status.ACTIVE, "archive_reason": "", "trashed_at": None, "active_since": change.now}
    update(change, memories, Action.RESTORE, **fields)


def supersede(change: Change, copies: Sequence[Memory], kept: Memory) -> None:
    """Archive `copies` because `kept` now states their fact."""
    if copies:
        archive(change, copies, ArchiveReason.SUPERSEDED)
        # Record the link, so that erasing one of them can find the other even if their texts differ.
        for event in change.events[-len(copies) :]:
            event.before = {**(event.before or {}), "superseded_by": str(kept.pk)}
        flags.hand_over(change, copies, kept)


def trash(change: Change, memories: Sequence[Memory], action: Action = Action.DELETE) -> None:
    update(change, memories, action, status=Status.TRASHED, trashed_at=change.now)


def destroy(change: Change, memories: Sequence[Memory], action: Action) -> None:
    """Remove the rows, and with them everything that holds their text."""
    for memory in memories:
        change.record(memory.scope_id, memory, action, before=state(memory))
    if action == Action.ERASE:
        tracked.mark_deleted(memories, deleted=True)
    # Agents may not repeat a text that a person archived, and that still holds once the row is gone.
    rejected = [memory for memory in memories if memory.archive_reason == ArchiveReason.PERSON]
    for scope_id in {memory.scope_id for memory in rejected}:
        reject(change, change.scopes[scope_id], [m.content_key for m in rejected if m.scope_id == scope_id])
    for chunk in in_chunks(memories):
        ids = [memory.pk for memory in chunk]
        Memory.objects.filter(pk__in=ids).delete()
        StoredVector.objects.filter(subject_id__in=ids).delete()


def rejected_keys(scopes: Sequence[Scope]) -> set[str]:
    """The shortened content keys of the texts that the team archived or rejected. No note may repeat one."""
    kept = Memory.objects.filter(scope__in=scopes, archive_reason=ArchiveReason.PERSON)
    gone = Decision.objects.filter(scope__in=scopes, reason=Reason.LEARNED)
    return {key[:KEY_CHARS] for (key,) in kept.values_list("content_key").union(gone.values_list("item"))}


def reject(change: Change, scope: Scope, content_keys: Collection[str], action: Action | None = None) -> None:
    """Store the hashes of rejected texts, so that agents cannot remember them again.

    With an `action`, events are recorded too, so that Undo can take the rejections back.
    """
    known = set(scope.decisions.filter(reason=Reason.LEARNED).values_list("item", flat=True))
    items = {key[:KEY_CHARS] for key in content_keys} - known
    decisions = [
        Decision(scope=scope, reason=Reason.LEARNED, item=item, created_at=change.now) for item in items
    ]
    for decision in Decision.objects.bulk_create(decisions, batch_size=500):
        if action:
            change.record(scope.pk, decision, action, after={"reason": decision.reason, "memory": None})
