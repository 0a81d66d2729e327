"""Finding what a briefing or a recall named by its id."""

from itertools import chain

from accounts.actor import Actor
from memory.common.limits import SHORT_ID_CHARS
from memory.common.refusals import Invalid, NotFound
from memory.core import visibility
from memory.core.access import with_inherited
from memory.core.recall.plan import Recallable
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.entry import UNMARKED, Marks
from memory.models import Scope


def find_by_id(actor: Actor, scope: Scope, ref: str) -> tuple[Recallable, Marks]:
    """An active memory, note or file, with its marks. `ref` is its id, or the start of it."""
    scopes = with_inherited(actor, scope)
    now = current_snapshot(scopes)
    if len(ref := ref.strip().lower()) < SHORT_ID_CHARS:
        raise Invalid.about(
            "id", f"must have at least the {SHORT_ID_CHARS} characters that a briefing shows."
        )
    may_send = visibility.may_recall(actor, scope, now)
    sources: chain[Recallable] = chain(now.memories, now.notes.values(), now.files.values())
    found = [each for each in sources if each.id.startswith(ref) and (may_send(each) or not actor.is_agent)]
    if not found:
        raise NotFound("Nothing has that id. It may have been archived, deleted or withdrawn for review.")
    if len(found) > 1:
        ids = ", ".join(sorted(each.id for each in found))
        raise Invalid.about("id", f"is the start of several. Give one of: {ids}.")
    return found[0], visibility.marks_for_reading(actor, scopes, now).get(found[0].id, UNMARKED)
