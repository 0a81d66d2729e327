"""Finding a text's look-alikes among the active memories."""

from collections.abc import Sequence
from typing import NamedTuple

from memory.core.index.scopes import locked
from memory.models import Scope
from memory.rules.briefing import Entry
from memory.rules.vocabulary import Reason


class LookAlike(NamedTuple):
    entry: Entry
    reason: Reason


def look_alikes(
    scopes: Sequence[Scope], title: str, content: str, paths: Sequence[str] = (), *, but: str = ""
) -> list[LookAlike]:
    """`but` is the id of the memory that has this text, if it is stored."""
    with locked(scopes) as indexes:
        return [
            LookAlike(found.entries.memories[memory_id], reason)
            for found in reversed(indexes)
            for memory_id, reason in found.entries.likeness.look_alikes(title, content, paths, but=but)
        ]
