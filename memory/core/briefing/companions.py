"""What goes along with an entry that is in doubt: the other side of a conflict, or a proposed correction."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from memory.common.text import byte_size
from memory.core.briefing.material import Material
from memory.core.briefing.rendering import entries_heading
from memory.core.snapshot.entry import UNMARKED, Correction, Entry


class Companions(NamedTuple):
    # The bytes of the notes' share that are left for the notes themselves.
    note_room: int
    # The ids of both sides of conflicts, which get room ahead of their like.
    first: Collection[str] = ()
    corrections: Sequence[Correction] = ()
    # The corrections' bytes, with the notes' heading.
    size: int = 0


def companions(material: Material, sent: Sequence[Entry], share: int) -> Companions:
    """Agents can cause all of this, so the notes' share pays: for the memories' marks too."""
    marks, sent_ids = material.marks, {entry.id for entry in sent}
    marked = {entry.id: entry for entry in material.entries if entry.id in marks}
    share -= sum(marks[e.id].size for e in sent if e.id in marks and not e.learned)
    heading = byte_size(entries_heading(material.elsewhere, learned=True))
    first: set[str] = set()
    corrections, size, for_notes = [], 0, 0
    for entry in sent:
        for other in filter(None, map(marked.get, marks.get(entry.id, UNMARKED).conflicts_with)):
            new = [side for side in (entry, other) if side.id not in first]
            sizes = {side: byte_size(side.bullet(marks[side.id])) for side in new}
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
    return Companions(max(share - size, 0), first, corrections, size)
