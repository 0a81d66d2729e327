"""Finding a text's look-alikes among the active memories."""

from accounts.actor import Actor
from memory.core import index
from memory.core.access import with_inherited
from memory.models import Scope
from memory.rules.briefing import Entry
from memory.rules.likeness import look_alikes


def similar_memories(actor: Actor, scope: Scope, content: str, *, but: str = "") -> list[Entry]:
    """`but` is the id of the memory that has this content, if it is stored."""
    with index.current(with_inherited(actor, scope)) as indexes:
        return [
            found.entries.memories[memory_id]
            for found in reversed(indexes)
            for memory_id in look_alikes(content, found.entries.comparables)
            if memory_id != but
        ]
