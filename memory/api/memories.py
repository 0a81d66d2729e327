"""The REST routes for memories, learned notes and search."""

from typing import Annotated

from ninja import Query

from accounts.actor import Actor
from memory.api.routing import BOTH, route
from memory.common import limits
from memory.common.limits import PATH_CHARS, QUERY_CHARS
from memory.common.vocabulary import Applies, Status
from memory.core.memories import editing, notes, reading
from memory.core.search import results
from memory.core.visibility import marks_in
from memory.models import Scope
from memory.wire import memories as wire
from memory.wire.inputs import (
    MemoryPatch,
    NewMemory,
    NewNote,
    Params,
)
from memory.wire.values import (
    CategoryName,
    Count,
    IdPrefix,
    ImportanceName,
    doc,
    one_of,
)


class Filters(Params):
    q: Annotated[str, doc("A literal substring, in any letter case.", maxLength=QUERY_CHARS)] = ""
    category: CategoryName | None = None
    importance: ImportanceName | None = None
    path: Annotated[str, doc("Those that apply to this file, or everywhere.", maxLength=PATH_CHARS)] = ""
    applies: Annotated[str, one_of(Applies, "Those with `paths`, or those without.")] | None = None
    status: Annotated[str, one_of([Status.ACTIVE, Status.ARCHIVED, reading.ALL])] = Status.ACTIVE.value
    limit: Count | None = None
    offset: Count = 0


@route("GET", "/memories", BOTH)
def list_memories(actor: Actor, scope: Scope, filters: Query[Filters]) -> wire.MemoryList:
    """Lists the scope's own manual memories, newest first. `count` is the total, ignoring `limit`."""
    given = filters.given("q", "limit", "offset") | ({"query": filters.q} if filters.q else {})
    memories, total = reading.page_of_memories(
        actor, scope, wire.COLUMNS, wire.listed, offset=filters.offset, limit=filters.limit, **given
    )
    return wire.MemoryList(memories=list(memories), count=total, max_memories=scope.max_memories)


@route("POST", "/memories", BOTH, status=201)
def create_memory(actor: Actor, scope: Scope, body: NewMemory) -> wire.MemoryCreated:
    """Adds a memory, pruning one if the slots are full. If it exists, returns it with `duplicate` set."""
    return wire.MemoryCreated.of(editing.create_memory(actor, scope, **body.given()))


@route("GET", "/memories/{id}", BOTH)
def get_memory(actor: Actor, scope: Scope, id: IdPrefix) -> wire.MemoryRead:
    return wire.read(reading.get_memory(actor, scope, id), marks_in(actor, scope))


@route("PATCH", "/memories/{id}", BOTH)
def update_memory(actor: Actor, scope: Scope, id: IdPrefix, body: MemoryPatch) -> wire.MemoryEdited:
    """Edits, archives or restores. With `version`, an edit made from an older one is refused.

    `expiresAt: null` removes the expiry.
    """
    memory = reading.get_memory(actor, scope, id)
    return wire.MemoryEdited.of(editing.edit_memory(actor, memory, **body.changes()))


@route("DELETE", "/memories/{id}", BOTH)
def delete_memory(actor: Actor, scope: Scope, id: IdPrefix) -> wire.MemoryDeleted:
    """Moves it to the trash, from which a person can restore it."""
    return wire.MemoryDeleted.of(editing.delete(actor, [reading.get_memory(actor, scope, id)]))


@route("GET", "/memories/{id}/revisions", BOTH)
def list_revisions(actor: Actor, scope: Scope, id: IdPrefix) -> wire.RevisionList:
    """The earlier versions, newest first."""
    return wire.RevisionList.of(revisions=reading.list_revisions(actor, reading.get_memory(actor, scope, id)))


@route("POST", "/learned", status=201)
def remember(actor: Actor, scope: Scope, body: NewNote) -> wire.Remembered:
    """Stores an agent's own note. It takes no slot; `message` says what became of it."""
    return wire.remembered(notes.remember(actor, scope, **body.given()))


class SearchOptions(Params):
    q: Annotated[str, doc("A question, some words, or exact text.", maxLength=QUERY_CHARS)]
    limit: Annotated[int, doc(minimum=1, maximum=limits.MOST_SEARCH_RESULTS)] = limits.SEARCH_RESULTS
    offset: Count = 0
    type: Annotated[str, one_of(results.ResultType, "Only results of this type.")] | None = None


@route("GET", "/search")
def search(actor: Actor, scope: Scope, options: Query[SearchOptions]) -> wire.SearchReply:
    """Active memories, learned notes and file passages, best first. The organization's are included."""
    return wire.SearchReply.of(
        results.search(
            actor, scope, options.q, limit=options.limit, offset=options.offset, only=options.type or ""
        )
    )
