"""Finding a text's look-alikes among the active memories."""

from collections.abc import Sequence
from typing import NamedTuple

from accounts.actor import Actor
from memory.core import index
from memory.core.access import with_inherited
from memory.models import Scope
from memory.rules.briefing import Entry
from memory.rules.vocabulary import Reason


class LookAlike(NamedTuple):
    entry: Entry
    reason: Reason


def look_alikes(actor: Actor, scope: Scope, title: str, content: str) -> list[LookAlike]:
    return look_alikes_in(with_inherited(actor, scope), title, content)


def look_alikes_in(scopes: Sequence[Scope], title: str, content: str, *, but: str = "") -> list[LookAlike]:
    """`but` is the id of the memory that has this text, if it is stored."""
    with index.current(scopes) as indexes:
        return [
            LookAlike(found.entries.memories[memory_id], reason)
            for found in reversed(indexes)
            for memory_id, reason in found.entries.likeness.look_alikes(title, content, but=but)
        ]
