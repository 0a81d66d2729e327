"""Appending to a notes file, and the archive that takes its overflow."""

from itertools import count

from memory.common import knowledge_paths, limits
from memory.common.text import byte_size
from memory.core.changes import Change
from memory.core.files import file_records, overflow
from memory.models import Action, KnowledgeFile, Scope


def append_entry(change: Change, scope: Scope, file: KnowledgeFile, entry: str) -> list[str]:
    """Returns a sentence on what moved to the archive, if anything did."""
    starts = [] if file.trashed_at else file.entry_starts
    result = overflow.append(file_records.live_text(file), starts, entry, limits.NOTES_BYTES)
    return store_with_overflow(change, scope, file, result, Action.APPEND)


def store_with_overflow(
    change: Change, scope: Scope, file: KnowledgeFile, result: overflow.Appended, action: Action
) -> list[str]:
    """What overflows from a draft goes to the same author's draft of the archive."""
    file_records.store(change, file, result.text, action, result.entry_starts)
    if not result.overflow:
        return []
    archive = _archive(change, scope, file, result.overflow)
    dropped = drop_surplus_archives(change, scope, file.author)
    return [
        f"{file.path} was full, so its oldest entries moved to {archive.path}.",
        *(f"{old.path} was dropped: a project keeps its newest {limits.ARCHIVE_FILES}." for old in dropped),
    ]


def drop_surplus_archives(change: Change, scope: Scope, author: str = "") -> list[KnowledgeFile]:
    """The team's archive and each author's are counted apart, so that none pushes out another."""
    dropped = file_records.of_kind(scope, knowledge_paths.Kind.ARCHIVE, author)[limits.ARCHIVE_FILES :]
    file_records.destroy(change, dropped, Action.EXPIRE)
    return dropped


def _archive(change: Change, scope: Scope, file: KnowledgeFile, text: str) -> KnowledgeFile:
    room = limits.ARCHIVE_BYTES - byte_size(overflow.GAP + text)
    parts = (
        file_records.row_for(
            scope, knowledge_paths.archive_path(file.path, change.now.date(), n), file.author
        )
        for n in count(1)
    )
    archive = next(part for part in parts if part.size <= room and not part.trashed_at)
    file_records.store(change, archive, (archive.content + overflow.GAP + text).strip(), Action.APPEND)
    return archive
