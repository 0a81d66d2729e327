"""Importing a file again: updates the memories that its rows were matched to."""

from collections.abc import Sequence
from itertools import chain, pairwise

from memory.common.globs import globs
from memory.common.knowledge_paths import EXPORTED_HEADINGS
from memory.common.origins import Origin
from memory.common.text import repeat_key, squeeze
from memory.common.vocabulary import ArchiveReason, Importance, Status
from memory.core.access import with_inherited
from memory.core.changes import Change
from memory.core.files import file_records
from memory.core.memories import flags, records, slots
from memory.core.memories.fields import fields_of
from memory.core.transfer.importing.matching import PATTERN_FIELDS, Matching, StoredMemory
from memory.core.transfer.rows import Destination, Import, Row
from memory.formats.markdown.ignored import find_ignored
from memory.formats.markdown.markup import blanked
from memory.models import Action, Event, Memory, Scope

_FROM_THE_FILE = ("title", "content", *PATTERN_FIELDS)
_LISTED = 20


def bring_up_to_date(change: Change, scope: Scope, result: Import, matching: Matching) -> None:
    """Updates the matched memories and sets `repeats` on their rows. Call it before `mark_repeats`."""
    rows = [row for row in result.rows if row.destination == Destination.MEMORY and row.may_update]
    paired = [(row, matching.pairs[row.index]) for row in rows if row.index in matching.pairs]
    rewritten = {one for row, one in paired if one.may_be_overwritten}
    staying = (one for one in matching.stored if one not in rewritten)
    active = {one.memory.repeat_key: one.memory for one in staying if one.memory.status == Status.ACTIVE}
    kept = []
    for row, one in paired:
        # A browser upload names no repository, so keep the one that the memory has.
        row.origin = row.origin._replace(repository=row.origin.repository or one.origin.repository)
        if one.origin.checkout:
            # Importing one of its files by name does not change who owns a memory.
            row.origin = row.origin._replace(
                checkout=True, moved=row.origin.moved or one.origin.moved, also_in=one.origin.also_in
            )
        if one in rewritten:
            _rewrite(change, row, one, active)
        elif (
            _is_expired_no_more(row, one)
            and active.setdefault(row.memory.repeat_key, one.memory) is one.memory
        ):
            reactivate(change, row, one.memory)
        else:
            _keep(change, row, one, active)
            if one.memory.status == Status.ACTIVE and one.origin.repeat_key not in row.repeat_keys:
                kept.append(one.memory)
    duplicates = slots.Repeats(scope, result.updated)
    for memory in result.updated:
        duplicates.add(memory)
    duplicates.supersede_notes(change)
    _mark_known(change, scope, [row for row in rows if row.index not in matching.pairs], matching.stored)
    if kept:
        result.warnings.append(
            f"Changed in the file, but kept as they were edited or moved here: {listed(kept)}."
        )


def _is_expired_no_more(row: Row, one: StoredMemory) -> bool:
    """Whether the memory expired on a date from its file, which has since dropped or postponed that date."""
    has_expired = one.memory.archive_reason == ArchiveReason.EXPIRED
    return has_expired and not (row.is_archived or one.is_edited or _expiry_was_edited(one))


def reactivate(change: Change, row: Row, memory: Memory) -> None:
    """Brings an archived memory back as the row now states it."""
    row.repeats, row.is_update = memory, True
    records.set_origin(change, memory, row.origin, Action.IMPORT)
    records.revise(change, memory, Action.IMPORT, **fields_of(row.memory, (*_FROM_THE_FILE, "expires_at")))
    records.update(
        change, [memory], Action.IMPORT, status=Status.ACTIVE, archive_reason="", active_since=change.now
    )


def _rewrite(change: Change, row: Row, one: StoredMemory, active: dict[str, Memory]) -> None:
    memory = one.memory
    row.repeats = active.setdefault(row.memory.repeat_key, memory)
    if row.repeats is not memory and one.origin.is_tracked:
        # Another memory has the new text. This one is archived like any whose text has left the files.
        records.set_origin(change, memory, one.origin._replace(moved=True), Action.IMPORT)
        records.archive(change, [memory], ArchiveReason.REMOVED)
        flags.hand_over(change, [memory], row.repeats)
        return
    if row.repeats is not memory:
        # The new text duplicates another memory, so archive this one. Clearing its origin lets the section be
        # imported again if it changes later.
        records.set_origin(change, memory, None, Action.IMPORT)
        records.supersede(change, [memory], row.repeats)
        return
    fields = fields_of(row.memory, _FROM_THE_FILE)
    takes_expiry = memory.expires_at != row.memory.expires_at and not _expiry_was_edited(one)
    if takes_expiry:
        fields["expires_at"] = row.memory.expires_at
    row.is_update = takes_expiry or memory.repeat_key != row.memory.repeat_key
    # A tracked memory also follows changes of spacing and case, which its key ignores.
    row.is_update |= one.origin.is_tracked and fields != fields_of(memory, fields)
    records.set_origin(change, memory, row.origin, Action.IMPORT)
    if row.is_update:
        records.revise(change, memory, Action.IMPORT, **fields)
        flags.settle(change, memory)


def _expiry_was_edited(one: StoredMemory) -> bool:
    """Whether somebody set the memory's expiry in Carryover. If so, an import keeps it."""
    versions = [new.version for old, new in pairwise(one.versions) if old.expires_at != new.expires_at]
    events = Event.objects.filter(subject_id=one.memory.pk, action__in=[Action.IMPORT, Action.UNDO])
    if one.versions[0].expires_at and not events.filter(before__isnull=True).exists():
        return True
    revised = {
        after["version"]
        for before, after in events.values_list("before", "after")
        if before and after and before["version"] != after["version"]
    }
    return not revised.issuperset(versions)


def _keep(change: Change, row: Row, one: StoredMemory, active: dict[str, Memory]) -> None:
    """Leaves an edited or archived memory's text alone. If it had no origin, it takes the row's patterns."""
    memory = one.memory
    row.repeats = memory
    is_adopted = not memory.origin
    if is_adopted or memory.repeat_key == row.memory.repeat_key:
        one.origin = row.origin
    elif one.origin.repeat_key not in row.repeat_keys:
        # The memory differs from the new section, so its origin keeps the old file's hash.
        records.set_origin(
            change, memory, one.origin._replace(newer_key=row.origin.repeat_key), Action.IMPORT
        )
        return
    else:
        # Keep the key of the title that it was imported with, or it would count as edited.
        row.origin = row.origin._replace(repeat_key=one.origin.repeat_key)
    records.set_origin(change, memory, row.origin, Action.IMPORT)
    patterns = {name: getattr(memory, name) or getattr(row.memory, name) for name in PATTERN_FIELDS}
    if is_adopted and patterns != fields_of(memory, patterns):
        key = repeat_key(memory.title, memory.content, **patterns)
        if memory.status != Status.ACTIVE or active.setdefault(key, memory) is memory:
            records.revise(change, memory, Action.IMPORT, **patterns)
            row.is_update = memory.status == Status.ACTIVE


def _mark_known(change: Change, scope: Scope, rows: Sequence[Row], stored: Sequence[StoredMemory]) -> None:
    """Marks rows as repeats if their text came from another file, or was moved after its import.

    It may have been moved to the organization, or sent to an instructions file.
    """
    moves = Event.objects.filter(scope=scope, action=Action.MOVE).values("subject_id")
    above = [other for other in with_inherited(change.actor, scope) if other != scope]
    moved = Memory.objects.filter(scope__in=above, status=Status.ACTIVE, pk__in=moves)
    known = [*moved, *(one.memory for one in reversed(stored))]
    origins = [(Origin(**memory.origin), memory) for memory in known if memory.origin]
    imported = {key: memory for origin, memory in origins for key in origin.section_keys}
    files = [file_records.row_for(scope, path) for path in (Destination.RULES, Destination.CONTEXT)]
    texts = [(file, file_records.live_text(file)) for file in files]
    present = [
        (file, squeeze(_as_exported(EXPORTED_HEADINGS[file.path], text))) for file, text in texts if text
    ]
    # `export --checkout` writes a memory whole, and an import may read that as several rows.
    written_here = (one.memory for one in stored if one.is_edited and one.memory.status == Status.ACTIVE)
    exported = [(memory, _as_exported(memory.title, memory.content)) for memory in written_here]
    for row in rows:
        sent_to = (file for file, text in present if f" {squeeze(row.section)} " in f" {text} ")
        lines = _lines(row.section) if row.origin.checkout else None
        holders = (memory for memory, text in exported if lines and lines in text)
        part_of = (one for one in holders if [*map(globs, one.paths)] == [*map(globs, row.memory.paths)])
        row.repeats = next(filter(None, chain(map(imported.get, row.repeat_keys), sent_to, part_of)), None)


def _as_exported(title: str, text: str) -> str:
    return _lines(f"## {title}\n{blanked(text, find_ignored(text), '')}")


def _lines(text: str) -> str:
    """Returns the lines that are not blank, each between line breaks, so that only whole lines match."""
    return "\n".join(["", *filter(None, map(squeeze, text.split("\n"))), ""])


def raise_importances(change: Change, rows: Sequence[Row], matching: Matching) -> None:
    """Raises a memory's importance to that of the row which repeats it.

    It does not if somebody has lowered the importance, or if a re-imported row has only the default.
    """
    stored = {one.memory: one for one in matching.stored}
    for row in rows:
        if not isinstance(row.repeats, Memory) or row.is_archived or row.repeats.status != Status.ACTIVE:
            continue
        if row.repeats.scope_id not in change.scopes:
            continue
        one = stored.get(row.repeats)
        weights = [
            Importance(version.importance).weight for version in (one.versions if one else [row.repeats])
        ]
        is_imported = row.index in matching.pairs or (one and one.origin.file)
        if weights[-1] == max(weights) and (row.states_importance or not is_imported):
            row.repeats = one.memory if one else row.repeats
            slots.absorb(change, row.repeats, row.memory)


def listed(memories: Sequence[Memory]) -> str:
    names = [f"“{memory.title}” ({memory.short_id})" for memory in memories[:_LISTED]]
    return ", ".join(names) + (f" and {len(memories) - _LISTED:,} more" if memories[_LISTED:] else "")
