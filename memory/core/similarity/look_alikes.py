"""Finding a text's look-alikes among the active memories and notes."""

from collections.abc import Sequence
from typing import NamedTuple

from memory.common.vocabulary import Reason
from memory.core.search.indexes import EntryWords
from memory.core.similarity.index import LikenessIndex, nearest_keys
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.current import Snapshot, snapshot_of
from memory.core.snapshot.entry import Entry
from memory.core.snapshot.groups import Group
from memory.core.snapshot.scopes import ScopeIndex, locked
from memory.models import Scope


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
        groups = [index.memories for index in reversed(indexes)]
        groups += [indexes[-1].notes[EVERY_AUTHOR]] if notes else []
        return [
            LookAlike(group.members[memory_id], reason)
            for group in groups
            for memory_id, reason in group.index(LikenessIndex).look_alikes(title, content, paths, but=but)
        ]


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
