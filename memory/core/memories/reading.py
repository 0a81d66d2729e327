"""Reaching and listing memories."""

from collections.abc import Sequence

from django.db.models import QuerySet

from accounts.actor import Actor
from accounts.inputs import clean_choice
from accounts.refusals import Invalid, NotFound
from accounts.rights import Right
from accounts.short_ids import as_uuid
from memory.core import index
from memory.core.access import Need, by_id, require, with_inherited
from memory.core.changes import in_chunks
from memory.core.search.literal import matching
from memory.core.visibility import listed_memories, readable_revisions
from memory.models import Memory, Revision, Scope
from memory.rules.vocabulary import Category, Importance, Source, Status

ALL = "all"


def _reach(actor: Actor, scope: Scope, inherited: bool) -> list[Scope]:
    require(actor, scope, Need.READ)
    return with_inherited(actor, scope) if inherited else [scope]


def get_memory(actor: Actor, scope: Scope, ref: str, *, inherited: bool = False) -> Memory:
    """`ref` is an id, or its first 8 or more characters."""
    scopes = _reach(actor, scope, inherited)
    memory = by_id(listed_memories(actor, scopes), ref, "memory")
    memory.scope = next(scope for scope in scopes if scope.pk == memory.scope_id)
    return memory


def get_memories(actor: Actor, scope: Scope, ids: Sequence[str]) -> list[Memory]:
    """All of them, the inherited included, or a refusal. Each id is a whole one."""
    scopes = {owner.pk: owner for owner in with_inherited(actor, scope)}
    wanted = list(dict.fromkeys(map(as_uuid, ids)))
    if not wanted:
        raise Invalid("Select at least one memory.")
    rows = listed_memories(actor, list(scopes.values()))
    chunks = in_chunks([pk for pk in wanted if pk])
    found = {memory.pk: memory for chunk in chunks for memory in rows.filter(pk__in=chunk)}
    if len(found) < len(wanted):
        raise NotFound("A selected memory is not here: it may have been moved or erased.")
    for memory in found.values():
        memory.scope = scopes[memory.scope_id]
    return [found[pk] for pk in wanted if pk]


def list_memories(
    actor: Actor,
    scope: Scope,
    *,
    query: str = "",
    category: str = "",
    importance: str = "",
    source: str = "",
    status: str = Status.ACTIVE,
    inherited: bool = False,
) -> QuerySet[Memory]:
    """Newest first. `query` is a literal substring in any case; `status` may be `all`, for all but trash."""
    if status not in (Status.ACTIVE, Status.ARCHIVED, ALL):
        raise Invalid.about("status", "must be one of: active, archived, all.")
    statuses = [Status.ACTIVE, Status.ARCHIVED] if status == ALL else [status]
    memories = listed_memories(actor, _reach(actor, scope, inherited)).filter(status__in=statuses)
    memories = narrow(memories, query=query, category=category, importance=importance, source=source)
    return memories.order_by("-created_at", "id")


def narrow(
    memories: QuerySet[Memory], *, query: str = "", category: str = "", importance: str = "", source: str = ""
) -> QuerySet[Memory]:
    """Those of a listing that match the search and the filters."""
    memories = matching(memories, query)
    if category:
        memories = memories.filter(category=clean_choice(category, "category", Category))
    if importance:
        memories = memories.filter(importance=clean_choice(importance, "importance", Importance))
    if source:
        memories = memories.filter(source=clean_choice(source, "source", Source))
    return memories


def list_trash(actor: Actor, scope: Scope) -> QuerySet[Memory]:
    require(actor, scope, Need.READ)
    actor.require(Right.USE_TRASH)
    trashed = listed_memories(actor, [scope]).filter(status=Status.TRASHED)
    return trashed.order_by("-trashed_at", "-created_at", "id")


def list_revisions(actor: Actor, memory: Memory) -> QuerySet[Revision]:
    """The earlier versions, newest first."""
    memory = get_memory(actor, memory.scope, str(memory.pk))
    return readable_revisions(actor, memory.scope).filter(memory=memory).order_by("-version")


def look_alikes(
    actor: Actor, scope: Scope, title: str, content: str, paths: Sequence[str] = ()
) -> list[index.LookAlike]:
    return index.look_alikes(with_inherited(actor, scope), title, content, paths)
