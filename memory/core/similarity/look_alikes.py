"""Finding a text's look-alikes among the active memories and notes."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from memory.common.vocabulary import Reason
from memory.core.changes import in_chunks
from memory.core.search.indexes import EntryWords
from memory.core.similarity.index import LikenessIndex, nearest_keys
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.current import Snapshot, snapshot_of
from memory.core.snapshot.entry import Entry
from memory.core.snapshot.groups import Group
from memory.core.snapshot.scopes import ScopeIndex, locked
from memory.models import Scope

# This many texts are looked up while the locks are held, which takes a few milliseconds.
_LOOKUPS_A_TURN = 20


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
    """The memories, and with `notes` the notes too, that duplicate or contradict the text.

    If the text is already stored, pass its id as `but`, so that it does not match itself.
    """
    with locked(scopes, _analyse_some) as indexes:
        return [
            LookAlike(group.members[memory_id], reason)
            for group in _groups(indexes, notes=notes)
            for memory_id, reason in group.index(LikenessIndex).look_alikes(title, content, paths, but=but)
        ]


def look_alikes_of(scopes: Sequence[Scope], entries: Sequence[Entry]) -> list[tuple[str, str, Reason]]:
    """Like `find_look_alikes` for many stored texts. It returns each one's id with that of a look-alike."""
    found: list[tuple[str, str, Reason]] = []
    for chunk in in_chunks(entries, _LOOKUPS_A_TURN):
        with locked(scopes, _analyse_some) as indexes:
            searched = [group.index(LikenessIndex) for group in _groups(indexes, notes=True)]
            for entry, index in product(chunk, searched):
                alike = index.look_alikes(entry.title, entry.content, entry.paths, but=entry.id)
                found += [(entry.id, other_id, reason) for other_id, reason in alike]
    return found


def _groups(indexes: Sequence[ScopeIndex], *, notes: bool) -> list[Group[Entry]]:
    memories = [index.memories for index in reversed(indexes)]
    return [*memories, indexes[-1].notes[EVERY_AUTHOR]] if notes else memories


def find_nearest(scopes: Sequence[Scope], text: str, *, notes_of: str | None) -> tuple[Snapshot, list[str]]:
    """The ids of the memories, and of one author's notes, that share some of its words, best first."""

    def groups_in(index: ScopeIndex) -> list[Group[Entry]]:
        return [index.memories, index.notes_of(notes_of)]

    with locked(scopes, lambda _, index: any(each.build(EntryWords) for each in groups_in(index))) as indexes:
        searched = [group.index(EntryWords) for index in indexes for group in groups_in(index)]
        return snapshot_of(scopes, indexes), nearest_keys(text, searched)


def _analyse_some(scope: Scope, index: ScopeIndex) -> bool:
    """Analyse a few texts at a time, so that other requests get a turn. True if some are left."""
    groups = (index.memories, index.notes[EVERY_AUTHOR])
    return any(group.build(LikenessIndex) for group in groups)
