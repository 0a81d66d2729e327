"""The order in which entries are given room."""

from bisect import bisect_left
from collections.abc import Mapping
from itertools import compress, repeat
from operator import attrgetter, not_
from typing import NamedTuple

from memory.core.briefing.material import Material
from memory.core.snapshot.entry import Entry, Tier


class Queue(NamedTuple):
    high: list[Entry]
    others: list[Entry]
    # They are among the others too.
    notes: list[Entry]


def ranked(material: Material) -> list[Entry]:
    """All entries, the most deserving first."""
    high, others, _ = queue(material)
    return high + others


def queue(material: Material) -> Queue:
    """The ranking, split at the point where files get their second share of room."""
    entries = sorted(material.entries, key=attrgetter("sort_key"))
    first_other = bisect_left(entries, Tier.OTHER_MEMORY, key=attrgetter("tier"))
    first_note = bisect_left(entries, Tier.NOTE, key=attrgetter("tier"))
    high, memories, notes = entries[:first_other], entries[first_other:first_note], entries[first_note:]
    if not material.relevance:
        return Queue(high, memories + notes, notes)
    relevant_high, other_high = _by_relevance(high, material.relevance)
    relevant_memories, other_memories = _by_relevance(memories, material.relevance)
    relevant_notes, other_notes = _by_relevance(notes, material.relevance)
    others = relevant_memories + other_memories + relevant_notes + other_notes
    return Queue(relevant_high + other_high, others, relevant_notes + other_notes)


def _by_relevance(entries: list[Entry], scores: Mapping[str, float]) -> tuple[list[Entry], list[Entry]]:
    """The relevant entries, best first, and the rest. Ties keep their order."""
    found = list(map(scores.get, map(attrgetter("id"), entries), repeat(0.0)))
    places = sorted(compress(range(len(found)), found), key=found.__getitem__, reverse=True)
    return [entries[place] for place in places], list(compress(entries, map(not_, found)))
