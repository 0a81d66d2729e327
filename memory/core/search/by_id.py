"""Finding what a briefing or a recall named by its id."""

from itertools import chain

from accounts.actor import Actor
from memory.common.limits import SHORT_ID_CHARS
from memory.common.refusals import Invalid, NotFound
from memory.core import visibility
from memory.core.access import with_inherited
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.entry import UNMARKED, Entry, File, Marks
from memory.models import Scope


def find_by_id(actor: Actor, scope: Scope, ref: str) -> tuple[Entry | File, Marks]:
    """An active memory, note or file, with its marks. `ref` is its id, or the start of it."""
    scopes = with_inherited(actor, scope)
    snapshot = current_snapshot(scopes)
    if len(ref := ref.strip().lower()) < SHORT_ID_CHARS:
        raise Invalid.about(
            "id", f"must have at least the {SHORT_ID_CHARS} characters that a briefing shows."
        )
    may_send = visibility.may_recall(actor, scope, snapshot)
    sources: chain[Entry | File] = chain(snapshot.memories, snapshot.notes.values(), snapshot.files.values())
    found = [each for each in sources if each.id.startswith(ref) and (may_send(each) or not actor.is_agent)]
    if not found:
        raise NotFound("Nothing has that id. It may have been archived, deleted or withdrawn for review.")
    if len(found) > 1:
        ids = ", ".join(sorted(each.id for each in found))
        raise Invalid.about("id", f"is the start of several. Give one of: {ids}.")
    return found[0], visibility.marks_for_reading(actor, scopes, snapshot).get(found[0].id, UNMARKED)
