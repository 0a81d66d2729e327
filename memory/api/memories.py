"""The REST routes for memories, learned notes and search."""

from typing import Annotated, Any

from ninja import Query
from pydantic import create_model, model_validator

from accounts.actor import Actor
from memory.api.routing import BOTH, Count, JsonBody, Params, Patch, Routes
from memory.common import limits
from memory.common.expiry import NEVER
from memory.common.limits import PATH_CHARS, QUERY_CHARS, TITLE_CHARS
from memory.common.vocabulary import Applies, Status
from memory.core.memories import editing, notes, reading
from memory.core.search import results
from memory.core.visibility import marks_in
from memory.models import Scope
from memory.wire import memories as wire
from memory.wire.fields import WRITABLE
from memory.wire.values import (
    CategoryName,
    Commands,
    Content,
    Expiry,
    ImportanceName,
    Paths,
    Run,
    StatusName,
    one_of,
    stated,
)

routes = Routes("Memories")

MemoryRef = Annotated[str, stated("The memory's UUID, or its first 8 or more characters.")]


class Filters(Params):
    q: Annotated[str, stated("A literal substring, in any letter case.", maxLength=QUERY_CHARS)] = ""
    category: CategoryName | None = None
    importance: ImportanceName | None = None
    path: Annotated[str, stated("Those that apply to this file, or everywhere.", maxLength=PATH_CHARS)] = ""
    applies: Annotated[str, one_of(Applies, "Those with `paths`, or those without.")] | None = None
    status: Annotated[str, one_of([Status.ACTIVE, Status.ARCHIVED, reading.ALL])] = Status.ACTIVE.value
    limit: Count | None = None
    offset: Count = 0


_NEW: dict[str, Any] = {name: (field.rest, field.default) for name, field in WRITABLE.items()}
_CHANGED: dict[str, Any] = {name: (field.rest | None, None) for name, field in WRITABLE.items()}


class NewMemory(create_model("New", __base__=JsonBody, **_NEW)):  # type: ignore[misc]
    pass


class MemoryPatch(create_model("Changed", __base__=Patch, **_CHANGED)):  # type: ignore[misc]
    status: StatusName | None = None
    version: Count | None = None

    @model_validator(mode="before")
    @classmethod
    def _null_clears_the_expiry(cls, data: Any) -> Any:
        clears = isinstance(data, dict) and data.get("expiresAt", "") is None
        return data | {"expiresAt": NEVER} if clears else data


@routes.on("GET", "/memories", BOTH)
def list_memories(actor: Actor, scope: Scope, filters: Query[Filters]) -> wire.MemoryList:
    """Lists the scope's own manual memories, newest first. `count` is the total, ignoring `limit`."""
    given = filters.given("q", "limit", "offset") | ({"query": filters.q} if filters.q else {})
    memories, total = reading.page_of_memories(
        actor, scope, wire.COLUMNS, wire.listed, offset=filters.offset, limit=filters.limit, **given
    )
    return wire.MemoryList(memories=list(memories), count=total, max_memories=scope.max_memories)


@routes.on("POST", "/memories", BOTH, status=201)
def create_memory(actor: Actor, scope: Scope, body: NewMemory) -> wire.MemoryCreated:
    """Adds a memory, pruning one if the slots are full. If it exists, returns it with `duplicate` set."""
    return wire.MemoryCreated.of(editing.create_memory(actor, scope, **body.given()))


@routes.on("GET", "/memories/{id}", BOTH)
def get_memory(actor: Actor, scope: Scope, id: MemoryRef) -> wire.MemoryRead:
    return wire.read(reading.get_memory(actor, scope, id), marks_in(actor, scope))


@routes.on("PATCH", "/memories/{id}", BOTH)
def update_memory(actor: Actor, scope: Scope, id: MemoryRef, body: MemoryPatch) -> wire.MemoryEdited:
    """Edits, archives or restores. With `version`, an edit made from an older one is refused.

    `expiresAt: null` removes the expiry.
    """
    memory = reading.get_memory(actor, scope, id)
    return wire.MemoryEdited.of(editing.edit_memory(actor, memory, **body.changes()))


@routes.on("DELETE", "/memories/{id}", BOTH)
def delete_memory(actor: Actor, scope: Scope, id: MemoryRef) -> wire.MemoryDeleted:
    """Moves it to the trash, from which a person can restore it."""
    return wire.MemoryDeleted.of(editing.delete(actor, [reading.get_memory(actor, scope, id)]))


@routes.on("GET", "/memories/{id}/revisions", BOTH)
def list_revisions(actor: Actor, scope: Scope, id: MemoryRef) -> wire.RevisionList:
    """The earlier versions, newest first."""
    return wire.RevisionList.of(revisions=reading.list_revisions(actor, reading.get_memory(actor, scope, id)))


note_routes = Routes("Learned notes")


class NewNote(JsonBody):
    content: Content
    title: Annotated[str, stated("By default, the content's start.", maxLength=TITLE_CHARS)] | None = None
    category: CategoryName | None = None
    paths: Paths | None = None
    commands: Commands | None = None
    expires_at: Expiry | None = None
    run: Run | None = None


@note_routes.on("POST", "/learned", status=201)
def remember(actor: Actor, scope: Scope, body: NewNote) -> wire.Remembered:
    """Stores an agent's own note. It takes no slot; `message` says what became of it."""
    return wire.remembered(notes.remember(actor, scope, **body.given()))


search_routes = Routes("Search")


class SearchOptions(Params):
    q: Annotated[str, stated("A question, some words, or exact text.", maxLength=limits.QUERY_CHARS)]
    limit: Annotated[int, stated(minimum=1, maximum=limits.MOST_SEARCH_RESULTS)] = limits.SEARCH_RESULTS
    offset: Count = 0
    type: Annotated[str, one_of(results.ResultType, "Only results of this type.")] | None = None


@search_routes.on("GET", "/search")
def search(actor: Actor, scope: Scope, options: Query[SearchOptions]) -> wire.SearchReply:
    """Active memories, learned notes and file passages, best first. The organization's are included."""
    return wire.SearchReply.of(
        results.search(
            actor, scope, options.q, limit=options.limit, offset=options.offset, only=options.type or ""
        )
    )
