"""Importing a file again: updates the memories that its rows were matched to."""

import copy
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
from memory.models import Action, Event, KnowledgeFile, Memory, Scope

# The fields that an import sets to what the file says.
FROM_THE_FILE = ("title", "content", *PATTERN_FIELDS)
_LISTED = 20


def update_matched(change: Change, scope: Scope, result: Import, matching: Matching) -> None:
    """Updates the matched memories and sets `repeats` on their rows. Call it before `mark_repeats`."""
    rows = [row for row in result.rows if row.destination == Destination.MEMORY and row.may_update]
    paired = [(row, matching.pairs[row.index]) for row in rows if row.index in matching.pairs]
    rewritten = {old for row, old in paired if old.may_be_overwritten}
    # `active` holds the memories that will be active after the import, by key, so that no update can make two
    # of them equal.
    changing = {
        old for row, old in paired if old in rewritten and old.memory.repeat_key != row.memory.repeat_key
    }
    staying = (old for old in matching.stored if old not in changing)
    active = {old.memory.repeat_key: old.memory for old in staying if old.memory.status == Status.ACTIVE}
    kept = []
    for row, old in paired:
        row.before, row.origin = copy.copy(old.memory), _merged_origin(row.origin, old.origin)
        if old in rewritten:
            _rewrite(change, row, old, active)
        elif (
            _expiry_was_lifted(row, old)
            and active.setdefault(row.memory.repeat_key, old.memory) is old.memory
        ):
            reactivate(change, row, old.memory)
        else:
            _keep(change, row, old, active)
            if old.memory.status == Status.ACTIVE and old.origin.repeat_key not in row.repeat_keys():
                kept.append(old.memory)
    duplicates = slots.Repeats(scope, result.updated)
    for memory in result.updated:
        duplicates.add(memory)
    duplicates.supersede_notes(change)
    _mark_stored_elsewhere(
        change, scope, [row for row in rows if row.index not in matching.pairs], matching.stored
    )
    if kept:
        result.warnings.append(
            f"Changed in the file, but kept as they were edited or moved here: {listed(kept)}."
        )


def _merged_origin(new: Origin, old: Origin) -> Origin:
    """Returns a row's origin, completed with what only the earlier import of its memory knew."""
    # A browser sends no repository, or only its name without the "@" and first commit.
    if not new.repository or ("@" in old.repository and "@" not in new.repository and not new.checkout):
        new = new._replace(repository=old.repository)
    if old.checkout:
        # Importing one of a checkout's files by name does not change whether git owns a memory.
        new = new._replace(checkout=True, moved=new.moved or old.moved, also_in=old.also_in)
    return new


def _expiry_was_lifted(row: Row, old: StoredMemory) -> bool:
    """Whether the memory expired on a date from its file, which has since dropped or postponed that date."""
    has_expired = old.memory.archive_reason == ArchiveReason.EXPIRED
    return has_expired and not (row.is_archived or old.is_edited or _expiry_was_edited(old))


def reactivate(change: Change, row: Row, memory: Memory) -> None:
    """Makes an archived memory active again, with the row's text, patterns and expiry."""
    row.repeats, row.is_update = memory, True
    records.set_origin(change, memory, row.origin, Action.IMPORT)
    records.revise(change, memory, Action.IMPORT, **fields_of(row.memory, (*FROM_THE_FILE, "expires_at")))
    records.update(
        change, [memory], Action.IMPORT, status=Status.ACTIVE, archive_reason="", active_since=change.now
    )


def _rewrite(change: Change, row: Row, old: StoredMemory, active: dict[str, Memory]) -> None:
    """Gives an unedited memory its section's current text, or archives it if another memory has that text."""
    memory = old.memory
    row.repeats = active.setdefault(row.memory.repeat_key, memory)
    if row.repeats is not memory and old.origin.is_tracked:
        # Its old text is no longer in git, so it is archived like the memory of a removed section.
        records.set_origin(change, memory, old.origin._replace(moved=True), Action.IMPORT)
        records.archive(change, [memory], ArchiveReason.REMOVED)
        flags.hand_over(change, [memory], row.repeats)
        return
    if row.repeats is not memory:
        # Clearing its origin lets the section be imported again if it changes later.
        records.set_origin(change, memory, None, Action.IMPORT)
        records.supersede(change, [memory], row.repeats)
        return
    fields = fields_of(row.memory, FROM_THE_FILE)
    takes_expiry = memory.expires_at != row.memory.expires_at and not _expiry_was_edited(old)
    if takes_expiry:
        fields["expires_at"] = row.memory.expires_at
    row.is_update = takes_expiry or memory.repeat_key != row.memory.repeat_key
    # A tracked memory also follows changes of spacing and case, which its key ignores.
    row.is_update |= old.origin.is_tracked and fields != fields_of(memory, fields)
    records.set_origin(change, memory, row.origin, Action.IMPORT)
    if row.is_update:
        records.revise(change, memory, Action.IMPORT, **fields)
        flags.close_corrected(change, memory)


def _expiry_was_edited(old: StoredMemory) -> bool:
    """Whether somebody set the memory's expiry in Carryover. If so, an import keeps it."""
    changed_in = [new.version for last, new in pairwise(old.versions) if last.expires_at != new.expires_at]
    events = Event.objects.filter(subject_id=old.memory.pk, action__in=[Action.IMPORT, Action.UNDO])
    # An event with no earlier state created the memory. If no import did, a person set its first expiry.
    if old.versions[0].expires_at and not events.filter(before__isnull=True).exists():
        return True
    imported_versions = {
        after["version"]
        for before, after in events.values_list("before", "after")
        if before and after and before["version"] != after["version"]
    }
    return not imported_versions.issuperset(changed_in)


def _keep(change: Change, row: Row, old: StoredMemory, active: dict[str, Memory]) -> None:
    """Leaves an edited or archived memory's text alone. If it had no origin, it takes the row's patterns."""
    memory = old.memory
    row.repeats = memory
    had_no_origin = not memory.origin
    if had_no_origin or memory.repeat_key == row.memory.repeat_key:
        old.origin = row.origin
    elif old.origin.repeat_key not in row.repeat_keys():
        # The memory differs from the new section, so its origin keeps the old file's hash.
        records.set_origin(
            change, memory, old.origin._replace(newer_key=row.origin.repeat_key), Action.IMPORT
        )
        return
    else:
        # Keep the key of the title that it was imported with, or it would count as edited.
        row.origin = row.origin._replace(repeat_key=old.origin.repeat_key)
    records.set_origin(change, memory, row.origin, Action.IMPORT)
    patterns = {name: getattr(memory, name) or getattr(row.memory, name) for name in PATTERN_FIELDS}
    if had_no_origin and patterns != fields_of(memory, patterns):
        key = repeat_key(memory.title, memory.content, **patterns)
        if memory.status != Status.ACTIVE or active.setdefault(key, memory) is memory:
            records.revise(change, memory, Action.IMPORT, **patterns)
            row.is_update = memory.status == Status.ACTIVE


def _mark_stored_elsewhere(
    change: Change, scope: Scope, rows: Sequence[Row], stored: Sequence[StoredMemory]
) -> None:
    """Sets `repeats` on unmatched rows whose text is stored in some other place.

    The text may have been imported from another file, moved to the organization, added to an instructions
    file, or written into the checkout by `export --checkout`.
    """
    moves = Event.objects.filter(scope=scope, action=Action.MOVE).values("subject_id")
    above = [other for other in with_inherited(change.actor, scope) if other != scope]
    moved = Memory.objects.filter(scope__in=above, status=Status.ACTIVE, pk__in=moves)
    known = [*moved, *(old.memory for old in reversed(stored))]
    origins = [(Origin(**memory.origin), memory) for memory in known if memory.origin]
    imported = {key: memory for origin, memory in origins for key in origin.section_keys}
    files = [file_records.row_for(scope, path) for path in (Destination.RULES, Destination.CONTEXT)]
    texts = [(file, file_records.live_text(file)) for file in files]
    present = [
        (file, squeeze(_as_exported(EXPORTED_HEADINGS[file.path], text))) for file, text in texts if text
    ]
    # `export --checkout` writes a memory as one passage, which an import may split into several rows.
    written_here = (old.memory for old in stored if old.is_edited and old.memory.status == Status.ACTIVE)
    exported = [(memory, _as_exported(memory.title, memory.content)) for memory in written_here]
    for row in rows:
        same_section = (imported[key] for key in (row.repeat_keys() if imported else ()) if key in imported)
        in_file = (file for file, text in present if f" {squeeze(row.section)} " in f" {text} ")
        lines = _lines(row.section) if exported and row.origin.checkout else None
        holders = (memory for memory, text in exported if lines and lines in text)
        part_of = (
            memory for memory in holders if [*map(globs, memory.paths)] == [*map(globs, row.memory.paths)]
        )
        row.repeats = next(chain[Memory | KnowledgeFile](same_section, in_file, part_of), None)


def _as_exported(title: str, text: str) -> str:
    """Returns what an import reads of a text after `export --checkout` has written it under its title."""
    return _lines(f"## {title}\n{blanked(text, find_ignored(text), '')}")


def _lines(text: str) -> str:
    """Returns the lines that are not blank, each between line breaks, so that only whole lines match."""
    return "\n".join(["", *filter(None, map(squeeze, text.split("\n"))), ""])


def raise_importances(change: Change, rows: Sequence[Row], matching: Matching) -> None:
    """Raises a memory's importance if a row that repeats it has a higher one.

    An importance that somebody has lowered is kept. So is that of a memory which is imported again, unless
    the file or the person states an importance for the row.
    """
    stored = {old.memory: old for old in matching.stored}
    for row in rows:
        if not isinstance(row.repeats, Memory) or row.is_archived or row.repeats.status != Status.ACTIVE:
            continue
        if row.repeats.scope_id not in change.scopes:
            continue
        old = stored.get(row.repeats)
        is_imported = row.index in matching.pairs or (old and old.origin.file)
        if is_imported and not row.states_importance:
            continue
        weights = [
            Importance(version.importance).weight for version in (old.versions if old else [row.repeats])
        ]
        if weights[-1] == max(weights):
            row.repeats = old.memory if old else row.repeats
            slots.raise_importance(change, row.repeats, row.memory)


def listed(memories: Sequence[Memory]) -> str:
    names = [f"“{memory.title}” ({memory.short_id})" for memory in memories[:_LISTED]]
    return ", ".join(names) + (f" and {len(memories) - _LISTED:,} more" if memories[_LISTED:] else "")
