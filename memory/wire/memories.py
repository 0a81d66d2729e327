from collections.abc import Iterable
from typing import Literal

from django.db.models import QuerySet
from typing_extensions import TypedDict

from memory.core.memories.notes import what_became_of
from memory.core.memories.outcomes import Outcome
from memory.models import Memory, Revision, Scope
from memory.wire.values import (
    CategoryName,
    Content,
    Id,
    ImportanceName,
    ScopeName,
    SourceName,
    StatusName,
    Time,
    Title,
    time,
)


class MemoryJson(TypedDict):
    id: Id
    category: CategoryName
    title: Title
    content: Content
    importance: ImportanceName
    createdAt: Time
    updatedAt: Time
    scope: ScopeName
    source: SourceName
    status: StatusName
    version: int
    author: str


class MemoryReply(TypedDict):
    memory: MemoryJson


class MemoryList(TypedDict):
    memories: list[MemoryJson]
    count: int
    maxMemories: int


class MemoryEdited(MemoryReply):
    pruned: int
    prunedIds: list[Id]
    warnings: list[str]


class LookAlike(TypedDict):
    id: Id
    title: Title


class MemoryCreated(MemoryEdited):
    duplicate: bool
    similar: list[LookAlike]


class MemoryDeleted(TypedDict):
    deleted: Literal[True]
    id: Id


class Remembered(MemoryReply):
    trimmed: int
    trimmedIds: list[Id]
    held: bool
    duplicate: bool
    message: str
    warnings: list[str]


class RevisionJson(TypedDict):
    version: int
    category: CategoryName
    title: Title
    content: Content
    importance: ImportanceName
    source: SourceName
    author: str
    door: str
    updatedAt: Time


class RevisionList(TypedDict):
    revisions: list[RevisionJson]


def ids(memories: Iterable[Memory]) -> list[str]:
    return [str(memory.pk) for memory in memories]


def memory_json(memory: Memory, scope: Scope) -> MemoryJson:
    """`scope` is the memory's own, passed in so that a list needs no query for each row."""
    return {
        "id": str(memory.pk),
        "category": memory.category,
        "title": memory.title,
        "content": memory.content,
        "importance": memory.importance,
        "createdAt": time(memory.created_at),
        "updatedAt": time(memory.updated_at),
        "scope": scope.kind,
        "source": memory.source,
        "status": memory.status,
        "version": memory.version,
        "author": memory.author,
    }


def memory_list(
    matches: QuerySet[Memory], scope: Scope, *, offset: int = 0, limit: int | None = None
) -> MemoryList:
    page = matches.defer("folded")[offset : None if limit is None else offset + limit]
    memories = [memory_json(memory, scope) for memory in page]
    count = matches.count() if offset or limit is not None else len(memories)
    return {"memories": memories, "count": count, "maxMemories": scope.max_memories}


def memory_edited(outcome: Outcome, scope: Scope) -> MemoryEdited:
    return {
        "memory": memory_json(outcome.memory, scope),
        "pruned": len(outcome.pruned),
        "prunedIds": ids(outcome.pruned),
        "warnings": outcome.warnings,
    }


def memory_created(outcome: Outcome, scope: Scope) -> MemoryCreated:
    return {
        **memory_edited(outcome, scope),
        "duplicate": outcome.duplicate,
        "similar": [{"id": entry.id, "title": entry.title} for entry in outcome.similar],
    }


def memory_deleted(outcome: Outcome) -> MemoryDeleted:
    return {"deleted": True, "id": str(outcome.memory.pk)}


def remembered(outcome: Outcome) -> Remembered:
    return {
        # What a note repeats may be the organization's.
        "memory": memory_json(outcome.memory, outcome.memory.scope),
        "trimmed": len(outcome.trimmed),
        "trimmedIds": ids(outcome.trimmed),
        "held": outcome.held,
        "duplicate": outcome.duplicate,
        "message": what_became_of(outcome),
        "warnings": outcome.warnings,
    }


def revision_list(revisions: Iterable[Revision]) -> RevisionList:
    return {
        "revisions": [
            {
                "version": revision.version,
                "category": revision.category,
                "title": revision.title,
                "content": revision.content,
                "importance": revision.importance,
                "source": revision.source,
                "author": revision.editor,
                "door": revision.door,
                "updatedAt": time(revision.updated_at),
            }
            for revision in revisions
        ]
    }
