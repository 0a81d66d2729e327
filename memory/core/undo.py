"""Undoing a batch, which is all the events of one write. Undo skips whatever has changed since the batch."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from accounts.actor import Actor
from accounts.names import as_uuid
from memory.common.expiry import has_passed
from memory.common.limits import LEARNED_BYTES, TRASH_DAYS
from memory.common.origins import Origin
from memory.common.refusals import Invalid, NotFound
from memory.common.rights import Right
from memory.common.vocabulary import ArchiveReason, Importance, Reason, Source, Status
from memory.core.access import Need, require, visible_scopes
from memory.core.changes import Change, State, needs_to_undo, original_need, writing
from memory.core.files import code_maps, drafts, file_records
from memory.core.findings import reports
from memory.core.memories import flags, records, slots
from memory.core.memories.fields import VERSIONED, fields_of
from memory.core.snapshot.authors import authors_of
from memory.core.transfer.export.undoing import take_back
from memory.core.visibility import may_name, trash_cutoff
from memory.models import Action, CodeMap, Decision, Event, Finding, Flag, KnowledgeFile, Memory, Scope

# Maps the id of each row that a batch changed to its state before the batch and after it.
Steps = dict[UUID, tuple[State | None, State | None]]


@dataclass
class Undone:
    reversed: int = 0
    # Memories that came back to the archive, because they had no room, would be repeats, or have expired.
    archived: list[Memory] = field(default_factory=list)
    # Less important memories that gave their slots to those that came back.
    pruned: list[Memory] = field(default_factory=list)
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


def why_irreversible(events: Sequence[Event]) -> str:
    """The reason why Undo does not support the batch, or "" if it does."""
    actions = {event.action for event in events}
    if Action.LAPSE in actions:
        return "Expiring has no Undo. Restore the memory from the archive, which removes its expiry."
    if Action.SHARE in actions and Action.REMEMBER not in actions:
        return "Learning a note again has no Undo. Archive the note to keep it from every agent."
    # Earlier maps are not kept, so only importing a map or deleting one can be undone.
    map_actions = {event.action for event in events if event.subject == "codemap"}
    if Action.MAP in actions or map_actions - {Action.IMPORT, Action.DELETE}:
        return "A code map has no Undo. Run `carryover map` on the code as it should be mapped."
    return ""


def _events(actor: Actor, batch: str) -> list[Event]:
    uuid = as_uuid(batch)
    recent = Event.objects.filter(scope__in=visible_scopes(actor), created_at__gte=trash_cutoff())
    events = list(recent.filter(batch=uuid).order_by("pk")) if uuid else []
    if not events:
        raise NotFound(f"There is nothing to undo: no change of the last {TRASH_DAYS} days has that id.")
    return events


def _undo(actor: Actor, events: Sequence[Event]) -> Undone:
    if reason := why_irreversible(events):
        raise Invalid(reason)
    scopes = list(Scope.objects.filter(pk__in={event.scope_id for event in events}))
    memories, undone = _steps(events, Memory), Undone()
    if {before["scope"] for before, _ in memories.values() if before} - {str(scope.pk) for scope in scopes}:
        raise Invalid("This move cannot be undone: the project that it came from has been deleted.")
    shared = {scope.pk for scope in scopes if scope.is_organization}
    flagging = flags.scopes_with_flags([e.subject_id for e in events if e.scope_id in shared])
    with writing(actor, original_need(events[0]), *scopes, *flagging) as change:
        for event in events:
            for need in needs_to_undo(event):
                require(actor, change.scopes[event.scope_id], need)
        reverted = _undo_memories(change, memories, undone)
        taken = take_back(change, events)
        undone.reversed += taken.count
        undone.spared += taken.spared
        _undo_files(change, _steps(events, KnowledgeFile), undone, taken.kept_paths)
        for row in still_trashed(events):
            _bring_back(change, row, undone)
        _reopen(change, _steps(events, Decision), memories.keys() - reverted.keys(), undone)
        # This comes after reopening decisions, since a closed flag is never moved to another memory.
        _undo_flags(change, _steps(events, Flag), memories, reverted)
        if reopenings := [e for e in events if e.action == Action.UNDO and e.subject == "decision"]:
            _decide_again(change, reopenings, reverted)
    return undone


def _decide_again(change: Change, reopenings: Sequence[Event], reverted: Mapping[UUID, Memory]) -> None:
    """Undoing an Undo brings back the decisions that it deleted, unless their memory was left alone."""
    memories = {str(pk): memory for pk, memory in reverted.items()}
    for event in reopenings:
        old = event.before or {}
        memory = memories.get(old.get("memory", ""))
        # Events from older releases have no `item`. The rejection of a text has no memory.
        if "item" in old and (memory or (memories and not old["memory"])):
            reason, verdict = Reason(old["reason"]), old.get("verdict", "")
            flags.close(change, event.scope_id, reason, old["item"], memory, old["flags"], verdict)
    for memory in reverted.values():
        flags.close_corrected(change, memory)


def still_trashed(events: Sequence[Event]) -> list[Finding | CodeMap]:
    """The findings and code maps that these events put in the trash, and that have been there ever since."""
    return [
        row
        for event in events
        for model in (Finding, CodeMap)
        if (event.action, event.subject) == (Action.DELETE, model._meta.model_name)
        for row in model.with_trash.filter(pk=event.subject_id, trashed_at=event.created_at)
    ]


def _bring_back(change: Change, row: Finding | CodeMap, undone: Undone) -> None:
    if reports.bring_back(change, row) if isinstance(row, Finding) else code_maps.bring_back(change, row):
        undone.reversed += 1
    else:
        undone.spared.append(row.title if isinstance(row, Finding) else f"the code map {row.repo}")


def _steps(events: Sequence[Event], model: type[Memory | KnowledgeFile | Decision | Flag]) -> Steps:
    steps: Steps = {}
    for event in events:
        if event.subject == model._meta.model_name:
            before = steps[event.subject_id][0] if event.subject_id in steps else event.before
            steps[event.subject_id] = (before, event.after)
    return steps


def _reopen(change: Change, steps: Steps, spared: Collection[UUID], undone: Undone) -> None:
    """Delete the batch's decisions, which reopens their items, unless the memory was left alone."""
    reopened = 0
    for decision in Decision.objects.select_related("memory").in_bulk(steps).values():
        memory = decision.memory
        if memory and memory.pk in spared:
            continue
        # The rejection of a text has no memory. It is kept if the Undo spared memories and reversed nothing.
        if not memory and spared and not undone.reversed:
            continue
        superseded = memory and memory.archive_reason == ArchiveReason.SUPERSEDED
        merged_since = decision.reason == Reason.FLAGGED and superseded and memory not in undone.archived
        if decision.scope_id not in change.scopes or merged_since:
            undone.spared.append(str(memory))
            continue
        settled = {"item": decision.item, "flags": [str(flag.pk) for flag in decision.flags.all()]}
        change.record(decision.scope_id, decision, Action.UNDO, (steps[decision.pk][1] or {}) | settled)
        decision.delete()
        # The rejection of a text is counted only if nothing else was reversed.
        reopened += decision.reason != Reason.LEARNED or not undone.reversed
    # A decision that also changed its memory is one thing undone, not two.
    undone.reversed = max(undone.reversed, reopened)


def _undo_flags(change: Change, steps: Steps, memories: Steps, reverted: Mapping[UUID, Memory]) -> None:
    """Return moved flags to their earlier memory and scope. Newer flags follow their memory back."""
    returned = set()
    for flag in Flag.objects.in_bulk(steps).values():
        before, after = steps[flag.pk]
        if not before or flags.state(flag) != after or not (memory := reverted.get(UUID(before["memory"]))):
            continue
        if memory.pk == flag.memory_id or (memory.status == Status.ACTIVE and not flag.decision_id):
            raised_in = before["scope"] if UUID(before["scope"]) in change.scopes else memory.scope_id
            flags.refile(change, flag, Action.UNDO, **before | {"scope": raised_in})
            returned.add(flag.pk)
    for memory in reverted.values():
        before, after = memories[memory.pk]
        if before and after and before["scope"] != after["scope"]:
            flags.follow_move(change, memory, but=returned)


def _undo_files(change: Change, steps: Steps, undone: Undone, kept_paths: set[str]) -> None:
    files = KnowledgeFile.objects.filter(pk__in=steps).exclude(path__in=kept_paths).defer("content", "base")
    spared = [file for file in files if not _can_revert_file(file, *steps[file.pk])]
    undone.spared += map(str, spared)
    # While the team's file keeps a draft's text, that draft stays approved.
    spared_paths = {file.path for file in spared if not file.author}
    reverted = [file for file in files if file not in spared and file.path not in spared_paths]
    undone.reversed += len({file.path for file in reverted})
    # A change to the team's file is merged into its drafts. So first revert the open drafts, then the
    # file, and last reopen the drafts that the batch closed.
    closed = []
    for file in sorted(reverted, key=lambda file: not file.author):
        before = steps[file.pk][0]
        if file.author and file.trashed_at and before and not before["trashed"]:
            closed.append(file)
        else:
            _revert_file(change, file, before)
    for draft in closed:
        drafts.reopen(change, draft, Action.UNDO)


def _can_revert_file(file: KnowledgeFile, before: State | None, after: State | None) -> bool:
    """Whether the file is unchanged since the batch, and its earlier text is still stored."""
    version = before["version"] if before else file.version
    has_the_text = version == file.version or file.revisions.filter(version=version).exists()
    return has_the_text and is_unchanged_since(file, after)


def _revert_file(change: Change, file: KnowledgeFile, before: State | None) -> None:
    if before and (earlier := file.revisions.filter(version=before["version"]).first()):
        file_records.store(change, file, earlier.content, Action.UNDO)
    file_records.update(
        change,
        file,
        Action.UNDO,
        trashed_at=change.now if before is None or before["trashed"] else None,
        rules_source=bool(before and before["rules_source"]),
    )


def _undo_memories(change: Change, steps: Steps, undone: Undone) -> dict[UUID, Memory]:
    """Revert the batch's memories, and return those that were reverted."""
    reverted: dict[UUID, Memory] = {}
    made: list[Memory] = []
    returning: list[Memory] = []
    by_status: dict[tuple[str, str], list[Memory]] = defaultdict(list)
    for memory in Memory.objects.in_bulk(steps).values():
        before, after = steps[memory.pk]
        if before is None and memory.status == Status.TRASHED:
            continue
        if before is None and after:
            # Remove a new memory even if it has been archived since, because that loses nobody's work.
            after = {name: after[name] for name in ("scope", "version")}
        if not is_unchanged_since(memory, after):
            if may_name(change.actor, memory):
                undone.spared.append(memory.title)
            continue
        reverted[memory.pk] = memory
        if before is None:
            made.append(memory)
            continue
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
    undone.pruned = change.touched(Action.PRUNE)
    undone.reversed += len(reverted)
    return reverted


def is_unchanged_since(thing: Memory | KnowledgeFile, after: State | None) -> bool:
    """Whether the memory or file is still in the state `after`.

    It compares the text and not only the version's number, since undoing a later edit makes a new version.
    """
    state = records.state(thing) if isinstance(thing, Memory) else file_records.state(thing)
    if not after or any(state[name] != after[name] for name in after.keys() - {"version", "active_since"}):
        return False
    if state["version"] == after["version"]:
        return True
    said = fields_of(thing, VERSIONED) if isinstance(thing, Memory) else {"content": thing.content}
    return thing.revisions.filter(version=after["version"], **said).exists()


def _revert(change: Change, memory: Memory, before: State) -> None:
    """Restore everything but the status, which the caller sets for many memories at once."""
    if "origin" in before:
        origin = before["origin"] and Origin(**(memory.origin or {}) | before["origin"])
        records.set_origin(change, memory, origin, Action.UNDO)
    if before["version"] != memory.version:
        earlier = memory.revisions.get(version=before["version"])
        records.revise(change, memory, Action.UNDO, **fields_of(earlier, VERSIONED))
    if before["scope"] != str(memory.scope_id):
        records.update(change, [memory], Action.UNDO, scope=change.scopes[UUID(before["scope"])])
    # `active_since` decides the order of pruning. Events from older releases do not have it.
    if (since := before.get("active_since")) and since != memory.active_since.isoformat():
        memory.active_since = datetime.fromisoformat(since)
        memory.save(update_fields=["active_since"])


def _set_status(change: Change, memories: Sequence[Memory], status: Status, reason: str = "") -> None:
    moving = [memory for memory in memories if (memory.status, memory.archive_reason) != (status, reason)]
    trashed_at = change.now if status == Status.TRASHED else None
    records.update(change, moving, Action.UNDO, status=status, archive_reason=reason, trashed_at=trashed_at)


def _readmit(change: Change, scope: Scope, returning: list[Memory]) -> list[Memory]:
    """Reactivate the memories that fit, the most important and newest first. Archive and return the rest.

    If no slot is free, a memory takes the slot of a less important one.
    """
    if not returning:
        return []
    ids = {memory.pk for memory in returning}
    active = scope.memories.filter(status=Status.ACTIVE).only("scope", "source", "size")
    others = [memory for memory in active if memory.pk not in ids]
    free_slots = scope.max_memories - sum(memory.source == Source.MANUAL for memory in others)
    # Each author has a separate allowance for notes.
    authors = authors_of([m.pk for m in (*others, *returning) if m.source == Source.LEARNED])
    note_bytes = Counter[str]()
    for note in (memory for memory in others if memory.source == Source.LEARNED):
        note_bytes.update(dict.fromkeys(authors[note.pk], note.size))
    duplicates = slots.Repeats(scope, returning)
    prunable = _prunable(scope, returning) if free_slots < len(returning) else []
    pruned: list[Memory] = []
    # The memories, by the reason why they go to the archive. Those under "" become active.
    by_reason: dict[str, list[Memory]] = defaultdict(list)
    for memory in sorted(returning, key=_precedence, reverse=True):
        manual = memory.source == Source.MANUAL
        cost = {} if manual else dict.fromkeys(authors[memory.pk], memory.size)
        if has_passed(memory.expires_at, change.now):
            by_reason[ArchiveReason.EXPIRED].append(memory)
        elif existing := duplicates.repeated_by(memory):
            flags.hand_over(change, [memory], existing)
            by_reason[ArchiveReason.SUPERSEDED].append(memory)
        elif manual and free_slots == 0 and prunable and _weight(prunable[-1]) < _weight(memory):
            pruned.append(prunable.pop())
            duplicates.add(memory)
            by_reason[""].append(memory)
        elif manual and free_slots <= 0:
            by_reason[ArchiveReason.PRUNED].append(memory)
        elif any(note_bytes[author] + size > LEARNED_BYTES for author, size in cost.items()):
            by_reason[ArchiveReason.TRIMMED].append(memory)
        else:
            free_slots -= 1 if manual else 0
            note_bytes.update(cost)
            duplicates.add(memory)
            by_reason[""].append(memory)
    for reason, memories in by_reason.items():
        _set_status(change, memories, Status.ARCHIVED if reason else Status.ACTIVE, reason)
    records.archive(change, pruned, ArchiveReason.PRUNED)
    duplicates.supersede_notes(change)
    return [memory for reason, memories in by_reason.items() if reason for memory in memories]


def _prunable(scope: Scope, returning: Sequence[Memory]) -> list[Memory]:
    """The memories that may be pruned, ending with the first to go. It excludes repeats of `returning`."""
    ids, repeats = {memory.pk for memory in returning}, {memory.repeat_key for memory in returning}
    active = slots.active(scope, Source.MANUAL).exclude(importance=Importance.HIGH)
    others = [memory for memory in active if memory.pk not in ids and memory.repeat_key not in repeats]
    return sorted(others, key=_precedence, reverse=True)


def _weight(memory: Memory) -> int:
    return Importance(memory.importance).weight


def _precedence(memory: Memory) -> tuple[bool, int, float]:
    return memory.source == Source.MANUAL, _weight(memory), memory.active_since.timestamp()
