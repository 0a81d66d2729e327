"""What gives way when there is no room."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from memory.common.limits import LEARNED_BYTES
from memory.common.vocabulary import Importance


class Held(Protocol):
    @property
    def size(self) -> int: ...


Note = TypeVar("Note", bound=Held)


def gives_way_to(newcomer: Importance) -> list[Importance]:
    """The importances that a newcomer may prune, in the order they are tried. High is never among them."""
    return [held for held in (Importance.LOW, Importance.MEDIUM) if held.weight <= newcomer.weight]


def notes_to_trim(notes: Iterable[Note], newcomer: Held) -> list[Note]:
    """Of one author's notes, given oldest first: the oldest, until the newcomer has room."""
    notes = list(notes)
    excess = sum(note.size for note in notes) + newcomer.size - LEARNED_BYTES
    trimmed = []
    for note in notes:
        if excess <= 0:
            break
        trimmed.append(note)
        excess -= note.size
    return trimmed
