"""Importing again: what becomes of the memories that an earlier import made."""

from collections.abc import Sequence
from itertools import pairwise

from memory.common.origins import Origin
from memory.common.text import repeat_key, squeeze
from memory.common.vocabulary import Importance, Status
from memory.core.access import with_inherited
from memory.core.changes import Change
from memory.core.files import file_records
from memory.core.memories import flags, records, slots
from memory.core.memories.fields import fields_of
from memory.core.transfer.matching import Held, Matching
from memory.core.transfer.rows import Destination, Import, Row
from memory.formats.asides import find_asides
from memory.formats.markup import blanked
from memory.models import Action, Event, Memory, Scope

_FROM_THE_FILE = ("title", "content", "paths")
_LISTED = 20


def bring_up_to_date(change: Change, scope: Scope, result: Import, matching: Matching) -> None:
    """Afterwards, each row that has a memory already says so. Call it before looking for other repeats."""
    rows = [row for row in result.rows if row.destination == Destination.MEMORY and row.may_update]
    paired = [(row, matching.pairs[row.index]) for row in rows if row.index in matching.pairs]
    rewritten = {one for row, one in paired if _follows_the_file(one)}
    staying = (one for one in matching.held if one not in rewritten)
    active = {one.memory.repeat_key: one.memory for one in staying if one.memory.status == Status.ACTIVE}
    kept = []
    for row, one in paired:
        # An upload names no repository.
        row.origin = row.origin._replace(repository=row.origin.repository or one.origin.repository)
        if one in rewritten:
            _rewrite(change, row, one, active)
        else:
            _keep(change, row, one, active)
            if one.memory.status == Status.ACTIVE and row.memory.repeat_key != one.origin.repeat_key:
                kept.append(one.memory)
    _supersede_notes(change, scope, result.updated)
    _mark_known(change, scope, [row for row in rows if row.index not in matching.pairs], matching.held)
    result.gone = [
        one.memory for one in matching.unpaired if one.memory.origin and one.memory.status == Status.ACTIVE
    ]
    if kept:
        result.warnings.append(f"Changed in the file, but kept as they were edited here: {_listed(kept)}.")
    if result.gone:
        result.warnings.append(
            f"No longer in their files, and still active until you archive them: {_listed(result.gone)}."
        )


def _follows_the_file(one: Held) -> bool:
    return one.memory.status == Status.ACTIVE and not one.is_edited


def _rewrite(change: Change, row: Row, one: Held, active: dict[str, Memory]) -> None:
    memory = one.memory
    row.repeats = active.setdefault(row.memory.repeat_key, memory)
    if row.repeats is not memory:
        # It would now repeat another, and its section is free to come back as a memory of its own.
        records.set_origin(change, memory, None, Action.IMPORT)
        records.supersede(change, [memory], row.repeats)
        return
    fields = fields_of(row.memory, _FROM_THE_FILE)
    takes_expiry = row.has_other_expiry and not _expiry_was_edited(one)
    if takes_expiry:
        fields["expires_at"] = row.memory.expires_at
    row.is_update = takes_expiry or memory.repeat_key != row.memory.repeat_key
    records.set_origin(change, memory, row.origin, Action.IMPORT)
    if row.is_update:
        records.revise(change, memory, Action.IMPORT, **fields)
        flags.settle(change, memory)


def _expiry_was_edited(one: Held) -> bool:
    """Whether somebody changed it here. That choice outlasts an import, as an edited text does."""
    versions = [new.version for old, new in pairwise(one.versions) if old.expires_at != new.expires_at]
    edits = Event.objects.filter(subject_id=one.memory.pk, action=Action.EDIT, after__version__in=versions)
    return bool(versions) and edits.exists()


def _keep(change: Change, row: Row, one: Held, active: dict[str, Memory]) -> None:
    """An edited or archived memory keeps its text. One with no origin yet still gets its paths."""
    memory, paths = one.memory, row.memory.paths
    row.repeats = memory
    is_adopted = not memory.origin
    if is_adopted or memory.repeat_key == row.memory.repeat_key:
        one.origin = row.origin
    elif one.origin.repeat_key != row.origin.repeat_key:
        # It does not say what the file says now, so it keeps the old file's hash.
        return
    records.set_origin(change, memory, row.origin, Action.IMPORT)
    if is_adopted and paths and not memory.paths:
        key = repeat_key(memory.title, memory.content, paths)
        if memory.status != Status.ACTIVE or active.setdefault(key, memory) is memory:
            records.revise(change, memory, Action.IMPORT, paths=paths)
            row.is_update = memory.status == Status.ACTIVE


def _supersede_notes(change: Change, scope: Scope, updated: Sequence[Memory]) -> None:
    twins = slots.Repeats(scope, updated)
    for memory in updated:
        twins.add(memory)
    twins.supersede_notes(change)


def _mark_known(change: Change, scope: Scope, rows: Sequence[Row], held: Sequence[Held]) -> None:
    """A section that came from another file too, or went to the organization or the instructions."""
    moves = Event.objects.filter(scope=scope, action=Action.MOVE).values("subject_id")
    above = [other for other in with_inherited(change.actor, scope) if other != scope]
    moved = Memory.objects.filter(scope__in=above, status=Status.ACTIVE, pk__in=moves)
    known = [*moved, *(one.memory for one in reversed(held))]
    imported = {Origin(**memory.origin).repeat_key: memory for memory in known if memory.origin}
    files = [file_records.row_for(scope, path) for path in (Destination.RULES, Destination.CONTEXT)]
    texts = [(file, file_records.live_text(file)) for file in files]
    present = [(file, f" {squeeze(blanked(text, find_asides(text), ''))} ") for file, text in texts if text]
    for row in rows:
        sent_to = (file for file, text in present if f" {squeeze(row.section)} " in text)
        row.repeats = imported.get(row.memory.repeat_key) or next(sent_to, None)


def raise_importances(change: Change, rows: Sequence[Row], matching: Matching) -> None:
    """As any repeat does, but not once somebody has lowered it, nor its own memory to a mere default."""
    held = {one.memory: one for one in matching.held}
    for row in rows:
        if not isinstance(row.repeats, Memory) or row.is_archived or row.repeats.status != Status.ACTIVE:
            continue
        if row.repeats.scope_id not in change.scopes:
            continue
        one = held.get(row.repeats)
        weights = [
            Importance(version.importance).weight for version in (one.versions if one else [row.repeats])
        ]
        if weights[-1] == max(weights) and (row.states_importance or row.index not in matching.pairs):
            row.repeats = one.memory if one else row.repeats
            slots.absorb(change, row.repeats, row.memory)


def _listed(memories: Sequence[Memory]) -> str:
    names = [f"“{memory.title}” ({memory.short_id})" for memory in memories[:_LISTED]]
    return ", ".join(names) + (f" and {len(memories) - _LISTED:,} more" if memories[_LISTED:] else "")
