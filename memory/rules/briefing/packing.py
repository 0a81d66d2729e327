"""What goes into a briefing of a given budget."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from operator import attrgetter

from memory.rules import limits
from memory.rules.briefing import cutting, rendering
from memory.rules.briefing.material import Entry, Excerpt, Mark, Material, Plan
from memory.rules.briefing.ranking import Queue, queue
from memory.rules.text import byte_size, tokens

_MEMORIES_HEADING_BYTES = byte_size(rendering.MEMORIES_HEADING)
_NOTES_HEADING_BYTES = byte_size(rendering.NOTES_HEADING)


@dataclass
class _Room:
    """The bytes still free, and the entries that have been given some."""

    free: int
    marks: Mapping[str, Mark]
    entries: list[Entry] = field(default_factory=list)

    def admit(self, candidates: Iterable[Entry]) -> None:
        """Take each entry that fits. The first of a section also pays for its heading."""
        unpaid = {False: 0 if self.entries else _MEMORIES_HEADING_BYTES, True: _NOTES_HEADING_BYTES}
        for entry in candidates:
            if entry.size > self.free:
                continue
            cost = entry.size + unpaid[entry.learned] + _mark_size(self.marks.get(entry.id))
            if cost <= self.free:
                self.free -= cost
                unpaid[entry.learned] = 0
                self.entries.append(entry)


def pack(material: Material, budget: int) -> Plan:
    """Choose what fits in `budget` tokens, which is at least `limits.LEAST_BUDGET`."""
    capacity = budget * limits.BYTES_PER_TOKEN
    waiting = queue(material)
    entry_bytes = sum(map(attrgetter("size"), material.entries))
    needed = _whole_size(
        material, entry_bytes, len(material.entries) - waiting.note_count, waiting.note_count
    )
    files = cutting.whole(material.documents)
    list_room = capacity // 10

    if needed <= capacity:
        room = _Room(capacity - needed, material.marks, waiting.high + waiting.others)
    else:
        room = _Room(capacity - _frame_size(material, files), material.marks)
        # Titles get room in step with the shortfall, so a briefing that nearly fits loses little to them.
        title_room = min(needed - capacity, entry_bytes) // 3
        reserved = min(
            list_room, _fitting(map(rendering.file_line, material.file_names), list_room)[1] + title_room
        )
        room.free -= reserved
        files = _fill(room, files, waiting, capacity // 2)
        room.free += reserved

    omitted_count = len(material.entries) - len(room.entries)
    included = {entry.id for entry in room.entries}
    omitted = (entry for entry in chain(waiting.high, waiting.others) if entry.id not in included)
    first_omitted = tuple(islice(omitted, min(omitted_count, limits.OMITTED_IDS)))
    names_listed, titles_listed = _share_lists(material.file_names, first_omitted, min(list_room, room.free))
    included.update(file.document.id for file in files if file.chars)
    return Plan(
        project=material.project,
        budget=budget,
        documents=tuple(files),
        entries=tuple(sorted(room.entries, key=attrgetter("learned"))),
        marks={marked: mark for marked, mark in material.marks.items() if marked in included},
        omitted=first_omitted,
        omitted_count=omitted_count,
        titles_listed=titles_listed,
        file_names=tuple(material.file_names[:names_listed]),
        file_count=len(material.file_names),
        open_findings=material.open_findings,
    )


def budget_needed(material: Material, *, entry_bytes: int, memory_count: int, note_count: int) -> int:
    """The least budget that cuts nothing. The totals stand in for `material.entries`, which is not read."""
    return max(limits.LEAST_BUDGET, tokens(_whole_size(material, entry_bytes, memory_count, note_count)))


def _whole_size(material: Material, entry_bytes: int, memory_count: int, note_count: int) -> int:
    """The bytes of an uncut briefing, without the file names, which take only what is spare."""
    files = cutting.whole(material.documents)
    document_ids = {document.id for document in material.documents}
    is_empty = not (files or memory_count or note_count)
    return (
        byte_size(rendering.opening(material.project, is_cut=False, is_empty=is_empty))
        + cutting.size_of(files, material.marks)
        + (_MEMORIES_HEADING_BYTES if memory_count else 0)
        + (_NOTES_HEADING_BYTES if note_count else 0)
        + entry_bytes
        + sum(_mark_size(mark) for marked, mark in material.marks.items() if marked not in document_ids)
        + byte_size(rendering.on_demand(len(material.file_names), material.open_findings))
    )


def _frame_size(material: Material, files: Sequence[Excerpt]) -> int:
    """The most that the warning and the counts of a cut briefing can take."""
    return byte_size(
        rendering.opening(material.project, is_cut=True, is_empty=False)
        + rendering.on_demand(len(material.file_names), material.open_findings)
        + rendering.left_out(len(material.entries), [file.document.kind for file in files])
    )


def _fill(room: _Room, files: list[Excerpt], waiting: Queue, first_share: int) -> list[Excerpt]:
    """Give room in turn to the files, the high memories, the rest of the files and the other entries."""
    excerpts = cutting.share(files, room.marks, min(first_share, room.free))
    taken = cutting.size_of(excerpts, room.marks)
    room.free -= taken
    room.admit(waiting.high)
    if excerpts != files:
        room.free += taken
        excerpts = cutting.share(files, room.marks, room.free)
        room.free -= cutting.size_of(excerpts, room.marks)
    room.admit(waiting.others)
    return excerpts


def _share_lists(file_names: Sequence[str], omitted: Sequence[Entry], room: int) -> tuple[int, int]:
    """How many file names and omitted titles to list. Each list may take half, and what the other spares."""
    _, names_size = _fitting(map(rendering.file_line, file_names), room // 2)
    titles, titles_size = _fitting(map(rendering.omitted_line, omitted), room - names_size)
    names, _ = _fitting(map(rendering.file_line, file_names), room - titles_size)
    return names, titles


def _fitting(lines: Iterable[str], room: int) -> tuple[int, int]:
    """The number and bytes of the leading lines that fit."""
    count = used = 0
    for size in map(byte_size, lines):
        if used + size > room:
            break
        count += 1
        used += size
    return count, used


def _mark_size(mark: Mark | None) -> int:
    return byte_size(mark.suffix) if mark else 0
