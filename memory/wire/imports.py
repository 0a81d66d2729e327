from typing import Annotated, Literal, NotRequired

from typing_extensions import TypedDict

from memory.core.transfer.imports import Destination, Import, Row
from memory.core.undo import Undone
from memory.models import Memory, Scope
from memory.rules.vocabulary import Status
from memory.wire.memories import MemoryJson, ids, memory_json
from memory.wire.values import CategoryName, Content, Id, ImportanceName, Title, one_of, stated


class RowJson(TypedDict):
    index: Annotated[int, stated("What `skip` takes. Counted from 0 across all files.")]
    duplicate: bool
    place: Annotated[str, stated("The file, and the line, row or record, that it came from.")]


class PreviewedMemory(RowJson):
    category: CategoryName
    title: Title
    content: Content
    importance: ImportanceName
    status: Annotated[str, one_of([Status.ACTIVE, Status.ARCHIVED], "An archived row takes no slot.")]


class ImportedMemory(RowJson, MemoryJson):
    pass


class ImportReply(TypedDict):
    created: int
    duplicates: int
    memories: list[ImportedMemory] | list[PreviewedMemory]
    warnings: list[str]
    importId: Annotated[Id | None, stated("Null for a dry run, and if nothing was added.")]
    also: NotRequired[Annotated[dict[str, int], stated("For an export: its new files, findings and so on.")]]


class ImportUndone(TypedDict):
    deleted: Literal[True]
    id: str
    reversed: int
    archivedIds: Annotated[list[Id], stated("What came back archived, for want of room or as a repeat.")]
    spared: Annotated[list[str], stated("Titles and paths of what has changed since, and stays.")]


def import_previewed(result: Import) -> ImportReply:
    reply: ImportReply = {
        "created": len(result.created),
        "duplicates": result.duplicates,
        "memories": [_previewed(row) for row in _memory_rows(result)],
        "warnings": result.warnings + ([result.obstacle.message] if result.obstacle else []),
        "importId": None,
    }
    return _with_also(reply, result)


def import_done(result: Import, scope: Scope) -> ImportReply:
    reply: ImportReply = {
        "created": len(result.created),
        "duplicates": result.duplicates,
        "memories": [_imported(row, scope) for row in _memory_rows(result)],
        "warnings": result.warnings,
        "importId": str(result.batch) if result.batch else None,
    }
    return _with_also(reply, result)


def import_undone(import_id: str, undone: Undone) -> ImportUndone:
    return {
        "deleted": True,
        "id": import_id,
        "reversed": undone.reversed,
        "archivedIds": ids(undone.archived),
        "spared": undone.spared,
    }


def _with_also(reply: ImportReply, result: Import) -> ImportReply:
    if result.also is not None:
        reply["also"] = result.also
    return reply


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
        "status": row.memory.status,
    }


def _imported(row: Row, scope: Scope) -> ImportedMemory:
    stored = row.repeats if isinstance(row.repeats, Memory) else row.memory
    return {**_row(row), **memory_json(stored, scope)}
