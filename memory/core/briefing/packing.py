"""What goes into a briefing of a given budget."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from operator import attrgetter

from memory.common import limits
from memory.common.text import byte_size, tokens
from memory.common.vocabulary import Importance
from memory.core.briefing import cutting, rendering
from memory.core.briefing.companions import Companions, companions
from memory.core.briefing.material import Excerpt, Material, Plan
from memory.core.briefing.ranking import Queue, queue
from memory.core.snapshot.entry import UNMARKED, Entry, Tier

_LISTS_SHARE_PERCENT = 10


@dataclass
class _Room:
    """The bytes still free, and the files and entries that have been given some."""

    material: Material
    free: int
    files: list[Excerpt]
    entries: dict[str, Entry] = field(default_factory=dict)
    # Kept from the entries, for the lists of names.
    reserved: int = 0
    # Corrections have paid for the notes' heading.
    has_corrections: bool = False

    def admit(self, candidates: Iterable[Entry], most: int | None = None) -> None:
        """Take each entry that fits, in `most` bytes if given. A section's first pays for its heading."""
        unpaid = {learned: _heading_size(self.material, learned) for learned in (False, True)}
        unpaid |= {entry.learned: 0 for entry in self.entries.values()}
        unpaid[True] *= not self.has_corrections
        left = offered = self.free if most is None else min(most, self.free)
        for entry in candidates:
            if entry.size > left or entry.id in self.entries:
                continue
            cost = entry.size + unpaid[entry.learned] + self.material.marks.get(entry.id, UNMARKED).size
            if cost <= left:
                left -= cost
                unpaid[entry.learned] = 0
                self.entries[entry.id] = entry
        self.free -= offered - left


def pack(material: Material, budget: int) -> Plan:
    """Choose what fits in `budget` tokens, which is at least `limits.LEAST_BUDGET`."""
    waiting, share = queue(material), _notes_share(material, budget)
    plan = _pack(material, budget, waiting, Companions(share))
    if not plan.marks:
        return plan
    # Only now is it known which entries are sent, and so what should go along.
    along = companions(material, plan.entries, share)
    return _pack(material, budget, waiting, along) if plan.is_cut or along.corrections else plan


def budget_for_essentials(material: Material) -> int:
    """A budget that holds the essentials, beside the usual shares for notes and for lists of names."""
    shares = limits.NOTES_SHARE_PERCENT + (0 if material.elsewhere.recall else _LISTS_SHARE_PERCENT)
    return tokens(_essentials_size(material) * 100 // (100 - shares))


def _essentials_size(material: Material) -> int:
    """The bytes of what every run needs: the context, the instructions and the high memories."""
    files = cutting.whole(material.documents)
    high = [entry for entry in material.entries if entry.importance is Importance.HIGH and not entry.learned]
    return (
        _frame_size(material, files)
        + cutting.size_of(files, material.marks)
        + (_heading_size(material, False) if high else 0)
        + sum(entry.size + material.marks.get(entry.id, UNMARKED).size for entry in high)
    )


def _beside_essentials(material: Material, capacity: int) -> int:
    """The bytes that notes and lists may take first. Where the essentials fit, nothing displaces them."""
    spare = capacity - _essentials_size(material)
    return spare if spare >= 0 else capacity


def _notes_share(material: Material, budget: int) -> int:
    capacity = budget * limits.BYTES_PER_TOKEN
    return min(capacity * limits.NOTES_SHARE_PERCENT // 100, _beside_essentials(material, capacity))


def _ahead(entries: list[Entry], first: Collection[str]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.learned, entry.id not in first)) if first else entries


def _pack(material: Material, budget: int, waiting: Queue, along: Companions) -> Plan:
    capacity = budget * limits.BYTES_PER_TOKEN
    needed = _whole_size(material, len(waiting.notes)) + along.size
    if along.corrections and waiting.notes:
        needed -= _heading_size(material, True)
    if needed <= capacity:
        files, entries = cutting.whole(material.documents), waiting.high + waiting.others
        spare = capacity - needed
    else:
        room = _first_steps(material, waiting, capacity, needed, along)
        room.admit(_ahead(waiting.others, along.first))
        files, entries, spare = room.files, list(room.entries.values()), room.free + room.reserved

    omitted_count = len(material.entries) - len(entries)
    included = {entry.id for entry in entries}
    omitted = (entry for entry in chain(waiting.high, waiting.others) if entry.id not in included)
    first_omitted = tuple(islice(omitted, min(omitted_count, limits.OMITTED_IDS)))
    list_room = min(_list_room(material, capacity), spare)
    names_listed, titles_listed = _share_lists(material.file_names, first_omitted, list_room)
    included.update(file.document.id for file in files if file.chars)
    return Plan(
        project=material.project,
        budget=budget,
        documents=tuple(files),
        entries=tuple(sorted(entries, key=attrgetter("learned"))),
        marks={marked: mark for marked, mark in material.marks.items() if marked in included},
        omitted=first_omitted,
        omitted_count=omitted_count,
        titles_listed=titles_listed,
        file_names=tuple(material.file_names[:names_listed]),
        file_count=len(material.file_names),
        open_findings=material.open_findings,
        elsewhere=material.elsewhere,
        corrections=tuple(each for each in along.corrections if each.memory_id in included),
    )


def crowded_out(material: Material, budget: int) -> tuple[bool, int]:
    """Whether `pack` would cut an always-loaded file, and how many high memories it would leave out.

    Every write asks, so the other memories are ranked only where marks make them matter.
    """
    capacity, high = budget * limits.BYTES_PER_TOKEN, Importance.HIGH
    if material.marks:
        plan = pack(material, budget)
        wanted, sent = (sum(e.tier is Tier.HIGH_MEMORY for e in of.entries) for of in (material, plan))
        return any(file.is_cut for file in plan.documents), wanted - sent
    first = [entry for entry in material.entries if entry.learned or entry.importance is high]
    waiting = queue(replace(material, entries=first))
    needed = _whole_size(material, len(waiting.notes))
    if needed <= capacity:
        return False, 0
    room = _first_steps(material, waiting, capacity, needed, Companions(_notes_share(material, budget)))
    return (
        any(file.is_cut for file in room.files),
        sum(entry.id not in room.entries for entry in waiting.high),
    )


def _whole_size(material: Material, note_count: int) -> int:
    """The bytes of an uncut briefing, without the file names, which take only what is spare."""
    files = cutting.whole(material.documents)
    document_ids = {document.id for document in material.documents}
    return (
        byte_size(rendering.opening(material, is_cut=False, is_empty=not (files or material.entries)))
        + cutting.size_of(files, material.marks)
        + (_heading_size(material, False) if len(material.entries) > note_count else 0)
        + (_heading_size(material, True) if note_count else 0)
        + sum(map(attrgetter("size"), material.entries))
        + sum(mark.size for marked, mark in material.marks.items() if marked not in document_ids)
        + byte_size(rendering.on_demand(len(material.file_names), material.open_findings))
        + byte_size(rendering.left_out(material.elsewhere, 0, ()))
    )


def _frame_size(material: Material, files: Sequence[Excerpt]) -> int:
    """The most that the warning and the counts of a cut briefing can take."""
    return byte_size(
        rendering.opening(material, is_cut=True, is_empty=False)
        + rendering.on_demand(len(material.file_names), material.open_findings)
        + rendering.left_out(material.elsewhere, len(material.entries), [f.document.kind for f in files])
    )


def _first_steps(material: Material, waiting: Queue, capacity: int, needed: int, along: Companions) -> _Room:
    """Give room in turn to the notes' share, the files, the high memories and the rest of the files."""
    files, marks, list_room = (
        cutting.whole(material.documents),
        material.marks,
        _list_room(material, capacity),
    )
    # Titles get room in step with the shortfall, so a briefing that nearly fits loses little to them.
    title_room = min(needed - capacity, sum(map(attrgetter("size"), material.entries))) // 3
    names_room = _fitting(map(rendering.file_line, material.file_names), list_room)[1]
    spare = _beside_essentials(material, capacity) - along.size - along.note_room
    reserved = min(list_room, names_room + title_room, max(spare, 0))
    free = capacity - _frame_size(material, files) - reserved - along.size
    room = _Room(material, free, files, reserved=reserved, has_corrections=bool(along.corrections))

    room.admit(_ahead(waiting.notes, along.first), most=along.note_room)
    # Files that leave a quarter of the budget stay whole. Longer ones give way to the high memories.
    files_size = cutting.size_of(files, marks)
    files_room = files_size if files_size <= capacity * 3 // 4 else capacity // 2
    room.files = cutting.share(files, marks, min(files_room, room.free))
    taken = cutting.size_of(room.files, marks)
    room.free -= taken
    room.admit(waiting.high)
    if room.files != files:
        room.free += taken
        room.files = cutting.share(files, marks, room.free)
        room.free -= cutting.size_of(room.files, marks)
    return room


def _list_room(material: Material, capacity: int) -> int:
    """A hook lists no names: recall sends the things themselves."""
    return 0 if material.elsewhere.recall else capacity * _LISTS_SHARE_PERCENT // 100


def _heading_size(material: Material, learned: bool) -> int:
    return byte_size(rendering.entries_heading(material.elsewhere, learned=learned))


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
