"""Reaching and listing memories."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts.actor import Actor
from accounts.inputs import clean_choice, clean_text
from accounts.refusals import Invalid, NotFound
from accounts.rights import Right
from accounts.short_ids import as_uuid
from memory.core import index
from memory.core.access import Need, notes_held_from, require, visible_scopes, with_inherited
from memory.core.changes import Change, in_chunks, writing
from memory.core.ids import by_id
from memory.core.review import doubts
from memory.models import Memory, Revision, Scope
from memory.rules.briefing import Mark
from memory.rules.limits import QUERY_CHARS, TRASH_DAYS
from memory.rules.text import fold
from memory.rules.vocabulary import Category, Importance, Source, Status

ALL = "all"


def trash_cutoff() -> datetime:
    return timezone.now() - timedelta(days=TRASH_DAYS)


def _managed(actor: Actor, scopes: Sequence[Scope] | QuerySet[Scope]) -> QuerySet[Memory]:
    """What the actor may list and change. A key sees neither the trash nor learned notes this way."""
    memories = Memory.objects.filter(scope__in=scopes)
    if actor.key:
        return memories.filter(source=Source.MANUAL, status__in=[Status.ACTIVE, Status.ARCHIVED])
    return memories


def may_name(actor: Actor, memory: Memory) -> bool:
    """Whether a reply may give the title of a memory that the actor did not ask for."""
    return actor.key is None or (memory.source == Source.MANUAL and memory.status != Status.TRASHED)


def _unexpired(memories: QuerySet[Memory]) -> QuerySet[Memory]:
    return memories.exclude(trashed_at__lt=trash_cutoff())


def _reach(actor: Actor, scope: Scope, inherited: bool) -> list[Scope]:
    require(actor, scope, Need.READ)
    return with_inherited(actor, scope) if inherited else [scope]


def organization_memories(actor: Actor) -> QuerySet[Memory]:
    """Memories of every scope that the actor covers, in any status."""
    return _unexpired(_managed(actor, visible_scopes(actor))).select_related("scope__project")


def get_memory(actor: Actor, scope: Scope, ref: str, *, inherited: bool = False) -> Memory:
    """`ref` is an id, or its first 8 or more characters."""
    scopes = _reach(actor, scope, inherited)
    memory = by_id(_unexpired(_managed(actor, scopes)), ref, "memory")
    memory.scope = next(scope for scope in scopes if scope.pk == memory.scope_id)
    return memory


def get_memories(actor: Actor, scope: Scope, ids: Sequence[str]) -> list[Memory]:
    """All of them, the inherited included, or a refusal. Each id is a whole one."""
    scopes = {owner.pk: owner for owner in with_inherited(actor, scope)}
    wanted = list(dict.fromkeys(map(as_uuid, ids)))
    if not wanted:
        raise Invalid("Select at least one memory.")
    rows = _unexpired(_managed(actor, list(scopes.values())))
    chunks = in_chunks([pk for pk in wanted if pk])
    found = {memory.pk: memory for chunk in chunks for memory in rows.filter(pk__in=chunk)}
    if len(found) < len(wanted):
        raise NotFound("A selected memory is not here: it may have been moved or erased.")
    for memory in found.values():
        memory.scope = scopes[memory.scope_id]
    return [found[pk] for pk in wanted if pk]


def marks_in(actor: Actor, scope: Scope) -> dict[str, Mark]:
    """What this scope's briefing would mark as disputed or possibly outdated, by id."""
    with index.current(with_inherited(actor, scope)) as indexes:
        return doubts.marks(indexes)


def matching(memories: QuerySet[Memory], query: str) -> QuerySet[Memory]:
    """Those whose title or content holds `query`, whatever its letter case and accents."""
    query = clean_text(query, "query", limit=QUERY_CHARS, required=False)
    return memories.filter(folded__contains=fold(query)) if query else memories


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
        raise Invalid("Status must be one of: active, archived, all.", field="status")
    statuses = [Status.ACTIVE, Status.ARCHIVED] if status == ALL else [status]
    memories = _managed(actor, _reach(actor, scope, inherited)).filter(status__in=statuses)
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
    trashed = _unexpired(scope.memories.filter(status=Status.TRASHED))
    return trashed.order_by("-trashed_at", "-created_at", "id")


def list_revisions(actor: Actor, memory: Memory) -> QuerySet[Revision]:
    """The earlier versions, newest first."""
    revisions = get_memory(actor, memory.scope, str(memory.pk)).revisions.order_by("-version")
    # What a reviewer edited out of a held note was never approved.
    return revisions.filter(source=Source.MANUAL) if notes_held_from(actor, memory.scope) else revisions


@contextmanager
def changing(
    actor: Actor, need: Need, memories: Sequence[Memory], *also: Scope
) -> Iterator[tuple[Change, list[Memory]]]:
    """Lock the memories' scopes and read the memories again, as they are under that lock."""
    scopes = {memory.scope_id: memory.scope for memory in memories}
    ids = list(dict.fromkeys(memory.pk for memory in memories))
    with writing(actor, need, *scopes.values(), *also) as change:
        current = {
            memory.pk: memory
            for chunk in in_chunks(ids)
            for memory in _unexpired(_managed(actor, list(scopes.values()))).filter(pk__in=chunk)
        }
        if len(current) < len(ids):
            raise NotFound("A memory has been moved or deleted in the meantime.")
        for memory in current.values():
            memory.scope = change.scopes[memory.scope_id]
        yield change, [current[pk] for pk in ids]
