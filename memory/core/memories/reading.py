"""Looking up, listing and filtering memories."""

import json
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from itertools import islice
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db.models import F, Q, QuerySet, TextField
from django.db.models.functions import Cast

from accounts.actor import Actor
from accounts.names import as_uuid
from memory.common.globs import clean_path, covering
from memory.common.inputs import clean_choice
from memory.common.refusals import Invalid, NotFound
from memory.common.rights import Right
from memory.common.vocabulary import Applies, Category, Importance, Source, Status
from memory.core.access import Need, by_id, require, with_inherited
from memory.core.changes import in_chunks
from memory.core.search.literal import matching, matching_or_named
from memory.core.search.results import ranked_memories
from memory.core.similarity.look_alikes import LookAlike, find_look_alikes
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.entry import Marks
from memory.core.visibility import known_notes, listed_memories, marks_for_reading, readable_revisions
from memory.models import Memory, Revision, Scope

Shaped = TypeVar("Shaped")

ALL = "all"
_MOST_CACHED_ROWS = 100
MOST_RELATED = 50


def _readable_scopes(actor: Actor, scope: Scope, inherited: bool) -> list[Scope]:
    require(actor, scope, Need.READ)
    return with_inherited(actor, scope) if inherited else [scope]


def get_memory(actor: Actor, scope: Scope, ref: str, *, inherited: bool = False) -> Memory:
    """Find a memory by `ref`, which is its id or the first 8 or more characters of that."""
    scopes = _readable_scopes(actor, scope, inherited)
    memory = memory_among(actor, scopes, ref)
    memory.scope = next(scope for scope in scopes if scope.pk == memory.scope_id)
    return memory


def memory_among(actor: Actor, scopes: Sequence[Scope] | QuerySet[Scope], ref: str) -> Memory:
    """Find a memory by its id. If an agent gives the id of a note, the error says what it can do instead."""
    try:
        return by_id(listed_memories(actor, scopes).select_related("scope__project"), ref, "memory")
    except NotFound:
        note = by_id(known_notes(actor, scopes), ref, "memory")
    raise NotFound(
        f"{note.short_id} is an agent's note, and people decide notes: they approve, edit or archive them in "
        "the dashboard, on the project's Review tab. If it is wrong, flag it."
    )


def get_memories(actor: Actor, scope: Scope, ids: Sequence[str]) -> list[Memory]:
    """The memories with these full ids, inherited ones included. It refuses if any is missing."""
    scopes = {owner.pk: owner for owner in with_inherited(actor, scope)}
    wanted = list(dict.fromkeys(map(as_uuid, ids)))
    if not wanted:
        raise Invalid("Select at least one memory.")
    found = listed_memories(actor, list(scopes.values())).in_bulk([pk for pk in wanted if pk])
    if len(found) < len(wanted):
        raise NotFound("A selected memory is not here: it may have been moved or erased.")
    for memory in found.values():
        memory.scope = scopes[memory.scope_id]
    return [found[pk] for pk in wanted if pk]


def list_memories(
    actor: Actor,
    scope: Scope,
    *,
    status: str = Status.ACTIVE,
    inherited: bool = False,
    **filters: Any,
) -> QuerySet[Memory]:
    """List memories, newest first. The status `all` leaves out the trash. `filters` are those of `narrow`."""
    if status not in (Status.ACTIVE, Status.ARCHIVED, ALL):
        raise Invalid.about("status", "must be one of: active, archived, all.")
    statuses = [Status.ACTIVE, Status.ARCHIVED] if status == ALL else [status]
    memories = listed_memories(actor, _readable_scopes(actor, scope, inherited)).filter(status__in=statuses)
    return narrow(memories, **filters).order_by("-created_at", "id")


def page_of_memories(
    actor: Actor,
    scope: Scope,
    columns: tuple[str, ...],
    shape: Callable[[Mapping[str, Any], Scope, Mapping[str, Marks]], Shaped],
    *,
    offset: int,
    limit: int | None,
    **filters: Any,
) -> tuple[Sequence[Shaped], int]:
    """One page of `list_memories`, with `shape` applied to each row's `columns`, and the total count.

    Without a `limit`, the page runs to the end. The result may be cached and shared, so do not change it.
    """
    scopes = with_inherited(actor, scope)
    snapshot = current_snapshot(scopes)
    marked = marks_for_reading(actor, scopes, snapshot)

    def read() -> tuple[Sequence[Shaped], int]:
        matches = list_memories(actor, scope, **filters)
        rows = [shape(row, scope, marked) for row in matches.values(*columns)[offset:][:limit]]
        return rows, matches.count() if offset or limit is not None else len(rows)

    if filters or (len(snapshot.own) if limit is None else limit) > _MOST_CACHED_ROWS:
        return read()
    # Cache `marked` with the page, so that no other object can reuse the `id` that is part of the key.
    question = ("page", actor.is_agent, columns, shape, offset, limit, id(marked))
    return snapshot.derive(question, lambda: (read(), marked))[0]


def narrow(
    memories: QuerySet[Memory],
    *,
    query: str = "",
    category: str = "",
    importance: str = "",
    source: str = "",
    applies: str = "",
    path: str = "",
) -> QuerySet[Memory]:
    """Apply the filters to a listing. `query` matches as a literal substring, ignoring case."""
    memories = matching(memories, query)
    if category:
        memories = memories.filter(category=clean_choice(category, "category", Category))
    if importance:
        memories = memories.filter(importance=clean_choice(importance, "importance", Importance))
    if source:
        memories = memories.filter(source=clean_choice(source, "source", Source))
    if applies:
        everywhere = clean_choice(applies, "applies", Applies) == Applies.EVERYWHERE
        memories = memories.filter(Q(paths=[]) if everywhere else ~Q(paths=[]))
    return _applying_to(memories, path) if path.strip() else memories


class Sort(StrEnum):
    NEWEST = "newest"
    SENT = "sent"
    UNSENT = "unsent"


def in_order(memories: QuerySet[Memory], sort: str) -> QuerySet[Memory]:
    """Sort a listing, which starts as newest first. A memory never sent counts as sent longest ago."""
    match clean_choice(sort, "sort", Sort):
        case Sort.SENT:
            return memories.order_by(F("last_sent__at").desc(nulls_last=True), "-created_at", "id")
        case Sort.UNSENT:
            return memories.order_by(F("last_sent__at").asc(nulls_first=True), "created_at", "id")
    return memories


class Found(NamedTuple):
    # The memories that contain the query literally or have it as their id, in the listing's order.
    matches: list[UUID]
    # The best of the other memories that an agent's search would find, best first.
    related: list[UUID]


def find_among(actor: Actor, scope: Scope, memories: QuerySet[Memory], query: str) -> Found:
    """Search a listing for a person: literal matches, and related memories."""
    matches = list(matching_or_named(memories, query).values_list("pk", flat=True))
    matched = set(map(str, matches))
    others = [pk for pk in ranked_memories(actor, scope, query) if pk not in matched]
    listed = memories.order_by().values_list("pk", flat=True)
    related = (
        pk
        for chunk in in_chunks(others)
        for pk in sorted(listed.filter(pk__in=chunk), key=lambda pk: chunk.index(str(pk)))
    )
    return Found(matches, list(islice(related, MOST_RELATED)))


def _applying_to(memories: QuerySet[Memory], path: str) -> QuerySet[Memory]:
    """Keep the memories that apply to `path` or to everywhere. Equal patterns are tested once."""
    # Keep a trailing slash: it marks a folder, and a pattern such as `web/` matches only folders.
    path = clean_path(path, "path") + "/" * path.rstrip().endswith(("/", "\\"))
    as_stored = Cast("paths", TextField())
    lists = memories.order_by().values_list(as_stored, flat=True).distinct()
    applying = [text for text in lists if not (paths := json.loads(text)) or covering(paths, path)]
    return memories.alias(as_stored=as_stored).filter(as_stored__in=applying)


def list_trash(actor: Actor, scope: Scope) -> QuerySet[Memory]:
    require(actor, scope, Need.READ)
    actor.require(Right.USE_TRASH)
    trashed = listed_memories(actor, [scope]).filter(status=Status.TRASHED)
    return trashed.order_by("-trashed_at", "-created_at", "id")


def list_revisions(actor: Actor, memory: Memory) -> QuerySet[Revision]:
    """The earlier versions, newest first."""
    memory = get_memory(actor, memory.scope, str(memory.pk))
    return readable_revisions(actor, memory.scope, exporting=False).filter(memory=memory).order_by("-version")


def look_alikes(
    actor: Actor, scope: Scope, title: str, content: str, paths: Sequence[str] = ()
) -> list[LookAlike]:
    return find_look_alikes(with_inherited(actor, scope), title, content, paths)
