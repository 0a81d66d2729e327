"""Which texts of the queue a key may not read."""

from collections.abc import Sequence

from accounts.actor import Actor
from memory.core import index
from memory.core.access import with_inherited
from memory.core.review.doubts import withheld_notes
from memory.core.review.queue import Queued


def withheld_from(actor: Actor, queued: Sequence[Queued]) -> set[str]:
    """The ids of flagged notes, under whichever reason they are listed. People read them all."""
    ids: set[str] = set()
    for scope in {scope for scope, item in queued if actor.key and item.is_note}:
        with index.current(with_inherited(actor, scope)) as indexes:
            ids |= withheld_notes(indexes)
    return ids
