from typing import Annotated, Literal

from typing_extensions import TypedDict

from memory.core.imports import Destination, Import, Row
from memory.core.undo import Undone
from memory.models import Memory, Scope
from memory.wire.memories import MemoryJson, ids, memory_json
from memory.wire.values import CategoryName, Content, Id, ImportanceName, Title, stated


class RowJson(TypedDict):
    index: Annotated[int, stated("What `skip` takes. Counted from 0 across all files.")]
    duplicate: bool
    place: Annotated[str, stated("The file and line that the row came from.")]


class PreviewedMemory(RowJson):
    category: CategoryName
    title: Title
    content: Content
    importance: ImportanceName


class ImportedMemory(RowJson, MemoryJson):
    pass


class ImportReply(TypedDict):
    created: int
    duplicates: int
    memories: list[ImportedMemory] | list[PreviewedMemory]
    warnings: list[str]
    importId: Annotated[Id | None, stated("Null for a dry run, and if nothing was added.")]


class ImportUndone(TypedDict):
    deleted: Literal[True]
    id: str
    reversed: int
    archivedIds: Annotated[list[Id], stated("What came back archived, for want of room or as a repeat.")]
    spared: Annotated[list[str], stated("Titles and paths of what has changed since, and stays.")]


def import_previewed(result: Import) -> ImportReply:
    return {
        "created": len(result.created),
        "duplicates": result.duplicates,
        "memories": [_previewed(row) for row in _memory_rows(result)],
        "warnings": result.warnings + ([result.obstacle.message] if result.obstacle else []),
        "importId": None,
    }


def import_done(result: Import, scope: Scope) -> ImportReply:
    return {
        "created": len(result.created),
        "duplicates": result.duplicates,
        "memories": [_imported(row, scope) for row in _memory_rows(result)],
        "warnings": result.warnings,
        "importId": str(result.batch) if result.batch else None,
    }


def import_undone(import_id: str, undone: Undone) -> ImportUndone:
    return {
        "deleted": True,
        "id": import_id,
        "reversed": undone.reversed,
        "archivedIds": ids(undone.archived),
        "spared": undone.spared,
    }


def _memory_rows(result: Import) -> list[Row]:
    return [row for row in result.rows if row.destination == Destination.MEMORY]


def _row(row: Row) -> RowJson:
    return {"index": row.index, "duplicate": row.repeats is not None, "place": row.draft.place}


def _previewed(row: Row) -> PreviewedMemory:
    return {
        **_row(row),
        "category": row.memory.category,
        "title": row.memory.title,
        "content": row.memory.content,
        "importance": row.memory.importance,
    }


def _imported(row: Row, scope: Scope) -> ImportedMemory:
    stored = row.repeats if isinstance(row.repeats, Memory) else row.memory
    return {**_row(row), **memory_json(stored, scope)}
