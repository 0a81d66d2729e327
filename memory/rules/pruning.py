"""What gives way when there is no room."""

from collections.abc import Iterable
from datetime import datetime
from typing import Protocol, TypeVar

from memory.rules.limits import LEARNED_BYTES
from memory.rules.vocabulary import Importance


class Held(Protocol):
    @property
    def active_since(self) -> datetime: ...

    @property
    def size(self) -> int: ...


Note = TypeVar("Note", bound=Held)


def gives_way_to(newcomer: Importance) -> list[Importance]:
    """The importances that a newcomer may prune, in the order they are tried. High is never among them."""
    return [held for held in (Importance.LOW, Importance.MEDIUM) if held.weight <= newcomer.weight]


def notes_to_trim(notes: Iterable[Note], newcomer_size: int) -> list[Note]:
    """The oldest notes, as few as will make room for the newcomer."""
    oldest_first = sorted(notes, key=lambda note: note.active_since)
    excess = sum(note.size for note in oldest_first) + newcomer_size - LEARNED_BYTES
    trimmed = []
    for note in oldest_first:
        if excess <= 0:
            break
        trimmed.append(note)
        excess -= note.size
    return trimmed
