"""Appending to a notes file, and moving its oldest entries to the archive when it is full."""

import re
from collections.abc import Sequence
from itertools import accumulate, count, pairwise
from typing import NamedTuple

from memory.common import knowledge_paths, limits
from memory.common.text import byte_size
from memory.core.changes import Change
from memory.core.files import file_records
from memory.models import Action, KnowledgeFile, Scope

GAP = "\n\n"
# Overflow frees more than it must, so that the next appends do not each touch the archive.
_FILL_AFTER_OVERFLOW = 0.75
_BLOCK_START = re.compile(r"(?<=\n\n)(?=\S)")
_FENCE = re.compile(r"^ {0,3}(?:```|~~~)", re.M)
_HEADING = re.compile(r"#{1,6} .*\n+")


class Appended(NamedTuple):
    text: str
    entry_starts: list[int]
    # The oldest entries, for the archive.
    overflow: str = ""


def append(text: str, entry_starts: Sequence[int], entry: str, limit: int) -> Appended:
    """Append an entry of at most `limit` bytes. `entry_starts` are the offsets of the earlier entries."""
    start = text + GAP if text else ""
    return fit(start + entry, [*entry_starts, len(start)], limit)


def fit(text: str, entry_starts: Sequence[int], limit: int) -> Appended:
    """The text as it is if it has at most `limit` bytes, and otherwise its newest entries."""
    if byte_size(text) <= limit:
        return Appended(text, list(entry_starts))
    # Of identical entries, keep only the newest.
    newest_first = list(dict.fromkeys(reversed(_entries(text, entry_starts))))
    sizes = list(accumulate(byte_size(entry) + len(GAP) for entry in newest_first))
    room = sizes[-1] if sizes[-1] - len(GAP) <= limit else limit * _FILL_AFTER_OVERFLOW
    count = max(1, sum(size <= room for size in sizes))
    kept, moved = newest_first[:count][::-1], newest_first[count:][::-1]
    starts = [0, *accumulate(len(entry) + len(GAP) for entry in kept[:-1])]
    return Appended(GAP.join(kept), starts, GAP.join(moved))


def _entries(text: str, entry_starts: Sequence[int]) -> list[str]:
    edges = [*entry_starts, len(text)]
    pieces = [*_paragraphs(text[: edges[0]]), *(text[start:end] for start, end in pairwise(edges))]
    return [piece.strip() for piece in pieces if piece.strip()]


def _paragraphs(text: str) -> list[str]:
    """Split text that was not appended into paragraphs. Code blocks and headings are not split off."""
    paragraphs: list[str] = []
    fenced = goes_on = False
    for block in _BLOCK_START.split(text):
        if goes_on:
            paragraphs[-1] += block
        else:
            paragraphs.append(block)
        fenced ^= len(_FENCE.findall(block)) % 2 == 1
        goes_on = fenced or _HEADING.fullmatch(block) is not None
    return paragraphs


def append_entry(change: Change, scope: Scope, file: KnowledgeFile, entry: str) -> list[str]:
    """Append an entry. Returns sentences that say what moved to the archive, if anything did."""
    starts = [] if file.trashed_at else file.entry_starts
    result = append(file_records.live_text(file), starts, entry, limits.NOTES_BYTES)
    return store_with_overflow(change, scope, file, result, Action.APPEND)


def store_with_overflow(
    change: Change, scope: Scope, file: KnowledgeFile, result: Appended, action: Action
) -> list[str]:
    """Store the file and archive its overflow. A draft overflows into its author's draft of the archive."""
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
    """Remove the oldest archive files. The team and each author have separate limits."""
    dropped = file_records.of_kind(scope, knowledge_paths.Kind.ARCHIVE, author)[limits.ARCHIVE_FILES :]
    file_records.destroy(change, dropped, Action.EXPIRE)
    return dropped


def _archive(change: Change, scope: Scope, file: KnowledgeFile, text: str) -> KnowledgeFile:
    """Add the text to the first of today's archive files that has room, and return that file."""
    room = limits.ARCHIVE_BYTES - byte_size(GAP + text)
    paths = (knowledge_paths.archive_path(file.path, change.now.date(), number) for number in count(1))
    parts = (file_records.row_for(scope, path, file.author) for path in paths)
    archive = next(part for part in parts if part.size <= room and not part.trashed_at)
    file_records.store(change, archive, (archive.content + GAP + text).strip(), Action.APPEND)
    return archive
