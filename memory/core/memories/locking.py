"""Opening a write to some memories."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from accounts.actor import Actor
from memory.common.refusals import NotFound
from memory.core.access import Need
from memory.core.changes import Change, in_chunks, writing
from memory.core.memories.flags import scopes_with_flags
from memory.core.visibility import listed_memories
from memory.models import Memory, Scope


@contextmanager
def writing_memories(
    actor: Actor, need: Need, memories: Sequence[Memory], *also: Scope, dry_run: bool = False
) -> Iterator[tuple[Change, list[Memory]]]:
    """Lock the memories' scopes and read the memories again, as they are under that lock."""
    scopes = {memory.scope_id: memory.scope for memory in memories}
    ids = list(dict.fromkeys(memory.pk for memory in memories))
    flagging = scopes_with_flags([memory.pk for memory in memories if memory.scope.is_organization])
    with writing(actor, need, *scopes.values(), *also, *flagging, dry_run=dry_run) as change:
        current = {
            memory.pk: memory
            for chunk in in_chunks(ids)
            for memory in listed_memories(actor, list(scopes.values())).filter(pk__in=chunk)
        }
        if len(current) < len(ids):
            raise NotFound("A memory has been moved or deleted in the meantime.")
        for memory in current.values():
            memory.scope = change.scopes[memory.scope_id]
        yield change, [current[pk] for pk in ids]
