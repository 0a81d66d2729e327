"""Why each entry is in a briefing or out of it, read from what ranking and packing really do."""

from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum
from itertools import zip_longest
from operator import attrgetter
from typing import NamedTuple

from memory.common.text import byte_size
from memory.core.briefing.material import Material, Plan
from memory.core.briefing.ranking import ranked
from memory.core.snapshot.entry import Entry, Tier


class Outcome(StrEnum):
    SENT = "sent"
    NO_ROOM = "no_room"
    HELD = "held"
    OTHER_AUTHOR = "other_author"
    FLAGGED = "flagged"
    RECALL = "recall"


Withheld = Mapping[Entry, Outcome]


class Advantage(StrEnum):
    """What puts one entry ahead of another."""

    TASK = "more relevant to the task"
    MEMORY = "a memory, not a note"
    HIGH = "high importance"
    REACH = "applies more widely"
    IMPORTANCE = "more important"
    CORRECTION = "a Correction"
    AGE = "newer"
    TIE = "a tie, settled by id"


class Verdict(NamedTuple):
    """`size` is the entry's bytes in the text, and `ahead` those of the entries sent that outrank it."""

    entry: Entry
    outcome: Outcome
    rank: int | None = None
    size: int = 0
    ahead: int = 0
    runner_up: Entry | None = None


def verdicts(material: Material, plan: Plan) -> list[Verdict]:
    """One for each entry, in the order in which they were offered room."""
    order = ranked(material)
    sent = {entry.id for entry in plan.entries}
    found = []
    ahead = 0
    for rank, (entry, runner_up) in enumerate(zip_longest(order, order[1:]), 1):
        mark = material.marks.get(entry.id)
        size = byte_size(entry.bullet(mark)) if mark else entry.size
        outcome = Outcome.SENT if entry.id in sent else Outcome.NO_ROOM
        found.append(Verdict(entry, outcome, rank, size, ahead, runner_up))
        if outcome is Outcome.SENT:
            ahead += size
    return found


def withheld_verdicts(entries: Withheld) -> list[Verdict]:
    """These never reach the ranking, so they have no rank."""
    return [Verdict(entry, entries[entry]) for entry in sorted(entries, key=attrgetter("sort_key"))]


def advantage(material: Material, first: Entry, second: Entry) -> Advantage:
    """Asks the ranking itself: the deciding trait is the one that reverses the two when they trade it."""
    scores = {entry.id: (material.relevance or {}).get(entry.id, 0) for entry in (first, second)}
    pair = replace(material, entries=[first, second], relevance=scores)

    def reverses(traded: Material) -> bool:
        return ranked(traded)[0].id == second.id

    if reverses(replace(pair, relevance={first.id: scores[second.id], second.id: scores[first.id]})):
        return Advantage.TASK
    traits = {
        ("learned",): Advantage.MEMORY,
        ("importance",): Advantage.HIGH if first.tier == Tier.HIGH_MEMORY else Advantage.IMPORTANCE,
        ("paths", "origin"): Advantage.REACH,
        ("category",): Advantage.CORRECTION,
        ("created",): Advantage.AGE,
    }
    for trait, found in traits.items():
        if reverses(replace(pair, entries=[_taking(trait, first, second), _taking(trait, second, first)])):
            return found
    return Advantage.TIE


def _taking(trait: tuple[str, ...], entry: Entry, other: Entry) -> Entry:
    return replace(entry, **{name: getattr(other, name) for name in trait})
