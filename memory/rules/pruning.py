"""What gives way when there is no room."""

from collections import deque
from collections.abc import Iterable
from typing import Protocol, TypeVar

from memory.rules.limits import LEARNED_BYTES
from memory.rules.vocabulary import Importance


class Held(Protocol):
    @property
    def size(self) -> int: ...

    @property
    def key_id(self) -> object: ...


Note = TypeVar("Note", bound=Held)


def gives_way_to(newcomer: Importance) -> list[Importance]:
    """The importances that a newcomer may prune, in the order they are tried. High is never among them."""
    return [held for held in (Importance.LOW, Importance.MEDIUM) if held.weight <= newcomer.weight]


def notes_to_trim(notes: Iterable[Note], newcomer: Held) -> list[Note]:
    """The oldest, until the newcomer has room. While its key has over half the room, that key's go first.

    Give the notes oldest first.
    """
    staying = list(notes)
    own = deque(note for note in staying if note.key_id == newcomer.key_id)
    excess = sum(note.size for note in staying) + newcomer.size - LEARNED_BYTES
    own_bytes = sum(note.size for note in own) + newcomer.size
    trimmed = []
    while excess > 0 and staying:
        note = own[0] if own and own_bytes > LEARNED_BYTES / 2 else staying[0]
        if note.key_id == newcomer.key_id:
            own_bytes -= own.popleft().size
        staying.remove(note)
        trimmed.append(note)
        excess -= note.size
    return trimmed
