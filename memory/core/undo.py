"""Reversing a batch. It never prunes, and spares whatever has changed since."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from accounts.actor import Actor
from accounts.refusals import NotFound
from accounts.rights import Right
from accounts.short_ids import as_uuid
from memory.core.access import Need, require, visible_scopes
from memory.core.changes import Change, State, in_chunks, writing
from memory.core.files import file_records
from memory.core.memories import records, slots
from memory.core.memories.fields import VERSIONED, fields_of
from memory.core.transfer.undoing import take_back
from memory.core.visibility import may_name, trash_cutoff
from memory.models import Action, Decision, Event, KnowledgeFile, Memory, Scope
from memory.rules.limits import LEARNED_BYTES, TRASH_DAYS
from memory.rules.vocabulary import ArchiveReason, Importance, Source, Status

Steps = dict[UUID, tuple[State | None, State | None]]


@dataclass
class Undone:
    reversed: int = 0
    # Came back archived: there was no room for them, or they would have been repeats.
    archived: list[Memory] = field(default_factory=list)
    # Titles and paths of what was left as it is, because it has changed since.
    spared: list[str] = field(default_factory=list)


def undo(actor: Actor, batch: str) -> Undone:
    actor.require(Right.USE_TRASH)
    return _undo(actor, _events(actor, batch))


def undo_import(actor: Actor, scope: Scope, batch: str) -> Undone:
    require(actor, scope, Need.WRITE)
    events = _events(actor, batch)
    if not any(event.action == Action.IMPORT and event.scope_id == scope.pk for event in events):
        raise NotFound(f"This {scope.kind} has no such import.")
    return _undo(actor, events)


def need_to_undo(event: Event) -> Need:
    # Taking back an agent's report is more than an agent may do.
    return Need.WRITE if event.need == Need.REPORT.name else Need[event.need]


def _events(actor: Actor, batch: str) -> list[Event]:
    uuid = as_uuid(batch)
    recent = Event.objects.filter(scope__in=visible_scopes(actor), created_at__gte=trash_cutoff())
    events = list(recent.filter(batch=uuid).order_by("pk")) if uuid else []
    if not events:
        raise NotFound(f"There is nothing to undo: no change of the last {TRASH_DAYS} days has that id.")
    return events


def _undo(actor: Actor, events: Sequence[Event]) -> Undone:
    scopes = Scope.objects.filter(pk__in={event.scope_id for event in events})
    undone = Undone()
    with writing(actor, need_to_undo(events[0]), *scopes) as change:
        _undo_memories(change, _steps(events, Memory), undone)
        taken = take_back(change, events)
        undone.reversed += taken.count
        undone.spared += taken.spared
        _undo_files(change, _steps(events, KnowledgeFile), undone, taken.kept_paths)
        _reopen(change, _steps(events, Decision), undone)
    return undone


def _steps(events: Sequence[Event], model: type[Memory | KnowledgeFile | Decision]) -> Steps:
    """Each subject's state before the batch and after it."""
    steps: Steps = {}
    for event in events:
        if event.subject == model._meta.model_name:
            before = steps[event.subject_id][0] if event.subject_id in steps else event.before
            steps[event.subject_id] = (before, event.after)
    return steps


def _reopen(change: Change, steps: Steps, undone: Undone) -> None:
    reopened = 0
    for ids in in_chunks(list(steps)):
        decisions = Decision.objects.filter(pk__in=ids)
        for decision in decisions:
            change.record(decision.scope_id, decision, Action.UNDO, before=steps[decision.pk][1])
            reopened += 1
        decisions.delete()
    # A decision that also changed its memory is one thing undone, not two.
    undone.reversed = max(undone.reversed, reopened)


def _undo_files(change: Change, steps: Steps, undone: Undone, kept_paths: set[str]) -> None:
    files = KnowledgeFile.objects.filter(pk__in=steps).exclude(path__in=kept_paths)
    for file in files.defer("content"):
        before, after = steps[file.pk]
        earlier = file.revisions.filter(version=before["version"]).first() if before else None
        edited = before is not None and before["version"] != file.version
        if file_records.state(file) != after or (edited and earlier is None):
            undone.spared.append(file.path)
            continue
        undone.reversed += 1
        if earlier:
            file_records.store(change, file, earlier.content, Action.UNDO)
        file_records.update(
            change,
            file,
            Action.UNDO,
            trashed_at=change.now if before is None or before["trashed"] else None,
            rules_source=bool(before and before["rules_source"]),
        )


def _undo_memories(change: Change, steps: Steps, undone: Undone) -> None:
    made: list[Memory] = []
    returning: list[Memory] = []
    by_status: dict[tuple[str, str], list[Memory]] = defaultdict(list)
    for memory in (m for chunk in in_chunks(list(steps)) for m in Memory.objects.filter(pk__in=chunk)):
        before, after = steps[memory.pk]
        if before is None and memory.status == Status.TRASHED:
            continue
        if not _unchanged(memory, before, after):
            if may_name(change.actor, memory):
                undone.spared.append(memory.title)
            continue
        undone.reversed += 1
        if before is None:
            made.append(memory)
            continue
        if before["status"] == Status.TRASHED:
            require(change.actor, change.scopes[memory.scope_id], Need.WRITE)
        _revert(change, memory, before)
        if before["status"] == Status.ACTIVE:
            returning.append(memory)
        else:
            by_status[before["status"], before["archive_reason"]].append(memory)
    records.trash(change, made, Action.UNDO)
    for (status, reason), memories in by_status.items():
        _set_status(change, memories, Status(status), reason)
    for scope in change.scopes.values():
        undone.archived += _readmit(change, scope, [m for m in returning if m.scope_id == scope.pk])


def _unchanged(memory: Memory, before: State | None, after: State | None) -> bool:
    now = records.state(memory)
    if before is None and after is not None:
        # A new memory that was only archived or pruned since holds nobody's work.
        return bool(now["version"] == after["version"] and now["scope"] == after["scope"])
    return now == after


def _revert(change: Change, memory: Memory, before: State) -> None:
    if before["version"] != memory.version:
        earlier = memory.revisions.get(version=before["version"])
        records.revise(change, memory, Action.UNDO, **fields_of(earlier, VERSIONED))
    if before["scope"] != str(memory.scope_id):
        records.update(change, [memory], Action.UNDO, scope=change.scopes[UUID(before["scope"])])


def _set_status(change: Change, memories: Sequence[Memory], status: Status, reason: str = "") -> None:
    moving = [memory for memory in memories if (memory.status, memory.archive_reason) != (status, reason)]
    trashed_at = change.now if status == Status.TRASHED else None
    records.update(change, moving, Action.UNDO, status=status, archive_reason=reason, trashed_at=trashed_at)


def _readmit(change: Change, scope: Scope, returning: list[Memory]) -> list[Memory]:
    """Make active what fits, the most important and newest first. Returns the rest, archived."""
    if not returning:
        return []
    ids = {memory.pk for memory in returning}
    held = scope.memories.filter(status=Status.ACTIVE).values_list("pk", "source", "size")
    others = [(source, size) for pk, source, size in held if pk not in ids]
    room: dict[str, int] = {
        Source.MANUAL: scope.max_memories - sum(source == Source.MANUAL for source, _ in others),
        Source.LEARNED: LEARNED_BYTES - sum(size for source, size in others if source == Source.LEARNED),
    }
    twins = slots.Repeats(scope, returning)
    verdicts: dict[str, list[Memory]] = defaultdict(list)
    for memory in sorted(returning, key=_precedence, reverse=True):
        manual = memory.source == Source.MANUAL
        cost = 1 if manual else memory.size
        if twins.repeated_by(memory):
            verdicts[ArchiveReason.SUPERSEDED].append(memory)
        elif cost > room[memory.source]:
            verdicts[ArchiveReason.PRUNED if manual else ArchiveReason.TRIMMED].append(memory)
        else:
            room[memory.source] -= cost
            twins.add(memory)
            verdicts[""].append(memory)
    for reason, memories in verdicts.items():
        _set_status(change, memories, Status.ARCHIVED if reason else Status.ACTIVE, reason)
    twins.supersede_notes(change)
    return [memory for reason, memories in verdicts.items() if reason for memory in memories]


def _precedence(memory: Memory) -> tuple[bool, int, float]:
    return (
        memory.source == Source.MANUAL,
        Importance(memory.importance).weight,
        memory.active_since.timestamp(),
    )
