"""Chooses what goes into a briefing: ranks the entries, cuts long files, and fills the budget."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from memory.common import limits
from memory.common.text import byte_size, tokens
from memory.core.briefing.entry_lists import EntryList
from memory.core.briefing.plan import (
    Excerpt,
    Material,
    Plan,
    document_section,
    entries_heading,
    file_line,
    first_bytes,
    left_out,
    omitted_line,
    on_demand,
    opening,
)
from memory.core.snapshot.entry import UNMARKED, Correction, Document, DocumentKind, Entry, Marks, Tier

_LISTS_SHARE_PERCENT = 10
# A good match for a task scores at least this share of the best one's score.
_GOOD_MATCH = 0.5
# If each file got less room than this, it would show little but its headings.
_LEAST_SHARE_BYTES = 400
_LONGEST_WORD_CHARS = 200
_PRECEDENCE = [DocumentKind.ORGANIZATION_RULES, DocumentKind.RULES, DocumentKind.CONTEXT]


class Queue(NamedTuple):
    """The entries of each tier, in rank order. High-importance memories get room before long files."""

    high: EntryList
    others: EntryList
    notes: EntryList


def queue(material: Material) -> Queue:
    """With a task, the most relevant entries of each tier come first. Ties keep their order."""
    high, others, notes = map(material.entries.in_tier, Tier)
    if not (relevance := material.relevance):
        return Queue(high, others, notes)
    high, notes = (each[np.argsort(-each.scores(relevance), kind="stable")] for each in (high, notes))
    # Many memories for particular files share a word or two with any task. They go last, so that they do not
    # crowd out the rules that hold everywhere.
    scores = others.scores(relevance)
    is_weak = others.has_paths & (scores > 0) & (scores < _GOOD_MATCH * max(relevance.values()))
    return Queue(high, others[np.lexsort((-scores, is_weak))], notes)


class _Extras(NamedTuple):
    """What is sent along with marked entries: the other sides of conflicts, and proposed corrections."""

    # The bytes of the notes' share that are left for the notes themselves.
    note_room: int
    # The ids of both sides of conflicts. They get room before the other entries of their tier.
    first: Collection[str] = ()
    corrections: Sequence[Correction] = ()
    # The corrections' bytes, with the notes' heading.
    size: int = 0


def _extras(material: Material, sent: Sequence[Entry], share: int) -> _Extras:
    """Agents can cause marks and extras, so their bytes come out of the notes' share of the budget."""
    marks, sent_ids = material.marks, {entry.id for entry in sent}
    sides = set[str]().union(*(marks[pk].conflicts_with for pk in sent_ids if pk in marks))
    marked = {entry.id: entry for entry in material.entries[material.entries.are_among(sides)]}
    share -= sum(marks[e.id].size for e in sent if e.id in marks and not e.learned)
    heading = byte_size(entries_heading(material.elsewhere, learned=True))
    first: set[str] = set()
    corrections, size, for_notes = [], 0, 0
    for entry in sent:
        for other in filter(None, map(marked.get, marks.get(entry.id, UNMARKED).conflicts_with)):
            new = [side for side in (entry, other) if side.id not in first]
            sizes = {side: side.size + marks.get(side.id, UNMARKED).size for side in new}
            notes = sum(sizes[side] for side in new if side.learned)
            drawn_in = sizes.get(other, 0) * (
                entry.learned and not other.learned and other.id not in sent_ids
            )
            if not (notes or drawn_in) or heading + size + for_notes + notes + drawn_in <= share:
                first |= {entry.id, other.id}
                for_notes += notes
                share -= drawn_in
        if correction := material.corrections.get(entry.id):
            cost = byte_size(correction.bullet())
            if heading + size + for_notes + cost <= share:
                corrections.append(correction)
                size += cost
    size += heading * bool(corrections)
    return _Extras(max(share - size, 0), first, corrections, size)


@dataclass
class _Room:
    """The bytes still free, and the files and entries that have been given some."""

    material: Material
    free: int
    files: list[Excerpt]
    entries: dict[str, Entry] = field(default_factory=dict)
    # Bytes set aside for the lists of file names and omitted titles.
    reserved: int = 0
    # True if the notes' heading has already been counted, together with the corrections.
    has_corrections: bool = False

    def admit(self, candidates: EntryList, most: int | None = None) -> None:
        """Takes each entry that fits, in `most` bytes if given. A section's heading is counted once."""
        unpaid = {learned: _heading_size(self.material, learned) for learned in (False, True)}
        unpaid |= {entry.learned: 0 for entry in self.entries.values()}
        unpaid[True] *= not self.has_corrections
        must_stay_free = 0 if most is None else max(self.free - most, 0)
        for entry in candidates.no_larger_than(lambda: self.free - must_stay_free):
            cost = entry.size + unpaid[entry.learned] + self.material.marks.get(entry.id, UNMARKED).size
            if cost <= self.free - must_stay_free and entry.id not in self.entries:
                self.free -= cost
                unpaid[entry.learned] = 0
                self.entries[entry.id] = entry


def pack(material: Material, budget: int) -> Plan:
    """Choose what fits in `budget` tokens, which is at least `limits.LEAST_BUDGET`."""
    waiting, share = queue(material), _notes_share(material, budget)
    plan = _pack(material, budget, waiting, _Extras(share))
    if not plan.marks:
        return plan
    # The extras depend on which entries are sent, so pack again with them.
    extras = _extras(material, plan.entries, share)
    return _pack(material, budget, waiting, extras) if plan.is_cut or extras.corrections else plan


def budget_for_essentials(material: Material) -> int:
    """The tokens needed for the context, instructions and high memories, with room for notes and lists."""
    shares = limits.NOTES_SHARE_PERCENT + (0 if material.elsewhere.recall else _LISTS_SHARE_PERCENT)
    return tokens(_essentials_size(material) * 100 // (100 - shares))


def _essentials_size(material: Material) -> int:
    """The bytes of what every run needs: the context, the instructions and the high memories."""
    files = _whole_files(material.documents)
    high = material.entries.in_tier(Tier.HIGH_MEMORY)
    return (
        _overhead_size(material, files)
        + _files_size(files, material.marks)
        + (_heading_size(material, False) if high else 0)
        + sum(entry.size + material.marks.get(entry.id, UNMARKED).size for entry in high)
    )


def _beside_essentials(material: Material, capacity: int) -> int:
    """The bytes left beside the essentials. If those do not fit anyway, the whole capacity."""
    spare = capacity - _essentials_size(material)
    return spare if spare >= 0 else capacity


def _notes_share(material: Material, budget: int) -> int:
    capacity = budget * limits.BYTES_PER_TOKEN
    return min(capacity * limits.NOTES_SHARE_PERCENT // 100, _beside_essentials(material, capacity))


def _conflicts_first(entries: EntryList, extras: _Extras) -> EntryList:
    return entries[np.argsort(~entries.are_among(extras.first), kind="stable")] if extras.first else entries


def _pack(material: Material, budget: int, waiting: Queue, extras: _Extras) -> Plan:
    capacity = budget * limits.BYTES_PER_TOKEN
    needed = _whole_size(material, len(waiting.notes)) + extras.size
    if extras.corrections and waiting.notes:
        needed -= _heading_size(material, True)
    if needed <= capacity:
        files, entries = _whole_files(material.documents), list(chain(*waiting))
        spare = capacity - needed
    else:
        room = _first_steps(material, waiting, capacity, needed, extras)
        room.admit(_conflicts_first(waiting.others, extras))
        room.admit(_conflicts_first(waiting.notes, extras))
        files, entries, spare = room.files, list(room.entries.values()), room.free + room.reserved

    omitted_count = len(material.entries) - len(entries)
    included = {entry.id for entry in entries}
    omitted = chain.from_iterable(tier[~tier.are_among(included)] for tier in waiting)
    first_omitted = tuple(islice(omitted, limits.OMITTED_IDS))
    list_room = min(_list_room(material, capacity), spare)
    names_listed, titles_listed = _share_lists(material.file_names, first_omitted, list_room)
    included.update(file.document.id for file in files if file.chars)
    if scores := material.relevance:
        entries.sort(key=lambda entry: -scores.get(entry.id, 0))
    return Plan(
        project=material.project,
        budget=budget,
        documents=tuple(files),
        entries=tuple(sorted(entries, key=attrgetter("learned"))),
        marks={pk: material.marks[pk] for pk in sorted(included) if pk in material.marks},
        omitted=first_omitted,
        omitted_count=omitted_count,
        titles_listed=titles_listed,
        file_names=tuple(material.file_names[:names_listed]),
        file_count=len(material.file_names),
        open_findings=material.open_findings,
        elsewhere=material.elsewhere,
        corrections=tuple(each for each in extras.corrections if each.memory_id in included),
    )


def _whole_size(material: Material, note_count: int) -> int:
    """The bytes of an uncut briefing, without the file names, which take only what is spare."""
    files = _whole_files(material.documents)
    return (
        byte_size(opening(material, is_cut=False, is_empty=not (files or material.entries)))
        + _files_size(files, material.marks)
        + (_heading_size(material, False) if len(material.entries) > note_count else 0)
        + (_heading_size(material, True) if note_count else 0)
        + material.entries.total_bytes
        + material.mark_bytes
        - sum(material.marks.get(document.id, UNMARKED).size for document in material.documents)
        + byte_size(on_demand(len(material.file_names), material.open_findings))
        + byte_size(left_out(material.elsewhere, 0, ()))
    )


def _overhead_size(material: Material, files: Sequence[Excerpt]) -> int:
    """The most bytes that a cut briefing's title, warning and closing counts can take."""
    return byte_size(
        opening(material, is_cut=True, is_empty=False)
        + on_demand(len(material.file_names), material.open_findings)
        + left_out(material.elsewhere, len(material.entries), [f.document.kind for f in files])
    )


def _first_steps(material: Material, waiting: Queue, capacity: int, needed: int, extras: _Extras) -> _Room:
    """Give room in turn to the notes' share, the files, the high memories and the rest of the files."""
    files, marks, list_room = (
        _whole_files(material.documents),
        material.marks,
        _list_room(material, capacity),
    )
    # Omitted titles get room in proportion to the excess, so a briefing that nearly fits loses little.
    title_room = min(needed - capacity, material.entries.total_bytes) // 3
    names_room = _fitting(map(file_line, material.file_names), list_room)[1]
    spare = _beside_essentials(material, capacity) - extras.size - extras.note_room
    reserved = min(list_room, names_room + title_room, max(spare, 0))
    free = capacity - _overhead_size(material, files) - reserved - extras.size
    room = _Room(material, free, files, reserved=reserved, has_corrections=bool(extras.corrections))

    room.admit(_conflicts_first(waiting.notes, extras), most=extras.note_room)
    # Files that leave a quarter of the budget stay whole. Longer ones give way to the high memories.
    files_size = _files_size(files, marks)
    files_room = files_size if files_size <= capacity * 3 // 4 else capacity // 2
    room.files = _share_among_files(files, marks, min(files_room, room.free))
    taken = _files_size(room.files, marks)
    room.free -= taken
    room.admit(waiting.high)
    if room.files != files:
        room.free += taken
        room.files = _share_among_files(files, marks, room.free)
        room.free -= _files_size(room.files, marks)
    return room


def _list_room(material: Material, capacity: int) -> int:
    """The bytes for lists of names. A hook gets none, because recall sends it the texts themselves."""
    return 0 if material.elsewhere.recall else capacity * _LISTS_SHARE_PERCENT // 100


def _heading_size(material: Material, learned: bool) -> int:
    return byte_size(entries_heading(material.elsewhere, learned=learned))


def _share_lists(file_names: Sequence[str], omitted: Sequence[Entry], room: int) -> tuple[int, int]:
    """How many file names and omitted titles to list. Each list gets half, plus what the other leaves."""
    _, names_size = _fitting(map(file_line, file_names), room // 2)
    titles, titles_size = _fitting(map(omitted_line, omitted), room - names_size)
    names, _ = _fitting(map(file_line, file_names), room - titles_size)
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


def _whole_files(documents: Sequence[Document]) -> list[Excerpt]:
    """Returns the documents that are not empty, uncut and in the order in which they are printed."""
    return [
        Excerpt(document, len(document.text))
        for kind in DocumentKind
        for document in documents
        if document.kind == kind and document.text.strip()
    ]


def _files_size(excerpts: Sequence[Excerpt], marks: Mapping[str, Marks]) -> int:
    return sum(byte_size(document_section(excerpt, marks.get(excerpt.document.id))) for excerpt in excerpts)


def _share_among_files(files: Sequence[Excerpt], marks: Mapping[str, Marks], room: int) -> list[Excerpt]:
    """Split the room evenly, so that a long file cannot crowd out another. Short files leave more for others.

    Where there is too little to split, instructions come before context.
    """
    evenly = room >= _LEAST_SHARE_BYTES * len(files)
    if evenly:
        turns = sorted(files, key=lambda file: _files_size([file], marks))
    else:
        turns = sorted(files, key=lambda file: _PRECEDENCE.index(file.document.kind))
    fitted = {}
    for served, file in enumerate(turns):
        fitted[file] = _fit(file, marks, room // (len(turns) - served) if evenly else room)
        room -= _files_size([fitted[file]], marks)
    return [fitted[file] for file in files]


def _fit(excerpt: Excerpt, marks: Mapping[str, Marks], room: int) -> Excerpt:
    """Cuts the file so that its section takes at most `room` bytes."""
    text = excerpt.document.text
    allowed = min(room, byte_size(text) - 1)
    # The heading, the notice and a closing fence come on top of the text, so measure and step back.
    while _files_size([excerpt], marks) > room:
        longest = Excerpt(excerpt.document, len(first_bytes(text, max(allowed, 0))))
        excess = _files_size([longest], marks) - room
        excerpt = longest if excess > 0 else Excerpt(excerpt.document, _break_before(text, longest.chars))
        allowed -= max(excess, 1)
    return excerpt


def _break_before(text: str, limit: int) -> int:
    """The end of a paragraph or line near the limit, else of a word. Text without spaces breaks anywhere."""
    near = limit * 3 // 4
    for separator in ("\n\n", "\n"):
        if (end := text.rfind(separator, near, limit + len(separator))) >= 0:
            return len(text[:end].rstrip())
    start = max(limit - _LONGEST_WORD_CHARS, 0)
    end = max(text.rfind(space, start, limit + 1) for space in " \t\n")
    return len(text[: end if end >= 0 else limit].rstrip())
