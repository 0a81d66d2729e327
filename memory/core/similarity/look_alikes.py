"""Finding a text's look-alikes among the active memories and notes."""

from collections.abc import Sequence
from typing import NamedTuple

from memory.common.vocabulary import Reason
from memory.core.similarity.nearest import nearest_keys
from memory.core.snapshot.current import Snapshot, snapshot_of
from memory.core.snapshot.entry import Entry
from memory.core.snapshot.scopes import ScopeIndex, locked
from memory.models import Scope

_TEXTS_A_TURN = 50


class LookAlike(NamedTuple):
    entry: Entry
    reason: Reason


def find_look_alikes(
    scopes: Sequence[Scope],
    title: str,
    content: str,
    paths: Sequence[str] = (),
    *,
    but: str = "",
    notes: bool = False,
) -> list[LookAlike]:
    """`but` is the id of the memory that has this text, if it is stored."""
    with locked(scopes, _read_statements) as indexes:
        shelves = [(found.entries.memories, found.entries.memory_likeness) for found in reversed(indexes)]
        shelves += [(indexes[-1].entries.notes, indexes[-1].entries.note_likeness)] if notes else []
        return [
            LookAlike(entries[memory_id], reason)
            for entries, likeness in shelves
            for memory_id, reason in likeness.look_alikes(title, content, paths, but=but)
        ]


def find_nearest(scopes: Sequence[Scope], text: str, *, notes_of: str | None) -> tuple[Snapshot, list[str]]:
    """The ids of the memories, and of one author's notes, that share some of its words, best first."""

    def read_words(scope: Scope, index: ScopeIndex) -> None:
        for words in (index.entries.memory_words, *index.entries.words_of_notes(notes_of)):
            words.settle()

    with locked(scopes, read_words) as indexes:
        words = [found.entries.memory_words for found in indexes]
        words += indexes[-1].entries.words_of_notes(notes_of)
        return snapshot_of(indexes), nearest_keys(text, words)


def _read_statements(scope: Scope, index: ScopeIndex) -> bool:
    entries = index.entries
    return entries.memory_likeness.settle(_TEXTS_A_TURN) or entries.note_likeness.settle(_TEXTS_A_TURN)
