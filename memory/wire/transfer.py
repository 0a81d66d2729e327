"""The JSON replies of an import, and the download of an export."""

from typing import Annotated, Literal
from uuid import UUID

from django.http import FileResponse
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from memory.common.vocabulary import Status
from memory.core.transfer.export.exporting import Exported
from memory.core.transfer.rows import Destination, Import, Row
from memory.models import Memory, Scope
from memory.wire.fields import MemoryFields
from memory.wire.memories import MemoryJson
from memory.wire.values import Ids, Reply, at, one_of, stated, via


class RowJson(Reply):
    index: Annotated[int, stated("What `skip` takes. Counted from 0 across all files.")]
    duplicate: bool
    updated: Annotated[bool, stated("It changes a memory that an earlier import made.")]
    place: Annotated[str, stated("The file, and the line, row or record, that it came from.")]


class PreviewedMemory(MemoryFields, RowJson):
    status: Annotated[str, one_of([Status.ACTIVE, Status.ARCHIVED], "An archived row takes no slot.")]


class ImportedMemory(MemoryJson, RowJson):
    pass


class ImportedFile(Reply):
    name: str
    paths: Annotated[list[str], stated("Where it applies. Empty: everywhere."), at("applies.paths")]
    description: Annotated[str, stated("When it applies, if it names no paths."), at("applies.description")]
    memories: Annotated[int, via(len), at("reading.drafts")]
    tokens: int


class GoneMemory(Reply):
    id: UUID
    title: str
    file: Annotated[str, at("origin.file")]


class ImportReply(Reply):
    created: Annotated[int, via(len)]
    updated: Annotated[int, via(len)]
    duplicates: int
    memories: list[ImportedMemory] | list[PreviewedMemory]
    files: list[ImportedFile]
    gone: Annotated[list[GoneMemory], stated("Memories whose section is no longer in their file.")]
    archived: Annotated[int, stated("How many of `gone` the import archived."), via(len)]
    moved: Annotated[int, stated("How many memories `move` handed over.")]
    needed_limit: Annotated[int | None, stated("Where slots are short, the limit that `raiseLimit` sets.")]
    warnings: list[str]
    import_id: Annotated[UUID | None, stated("Null for a dry run, and if nothing changed."), at("batch")]
    also: Annotated[
        dict[str, int] | SkipJsonSchema[None],
        stated("For an export: its new files, findings and so on."),
        Field(exclude_if=lambda also: also is None),
    ]


class ImportUndone(Reply):
    deleted: Literal[True] = True
    id: str
    reversed: int
    archived_ids: Annotated[
        Ids, stated("What came back archived, for want of room or as a repeat."), at("archived")
    ]
    pruned_ids: Annotated[Ids, stated("Less important memories that gave up their slots."), at("pruned")]
    spared: Annotated[list[str], stated("Titles and paths of what has changed since, and stays.")]


def import_previewed(result: Import) -> ImportReply:
    memories = [PreviewedMemory.of(row.memory, **_about(row)) for row in _memory_rows(result)]
    warnings = result.warnings + ([result.obstacle.message] if result.obstacle else [])
    return ImportReply.of(result, memories=memories, warnings=warnings, batch=None)


def import_done(result: Import, scope: Scope) -> ImportReply:
    memories = [
        ImportedMemory.of(memory, scope=scope if memory.scope_id == scope.pk else memory.scope, **_about(row))
        for row in _memory_rows(result)
        # Leave out rows whose text was deleted or is in an instructions file, since they have no memory.
        if isinstance(memory := row.repeats or row.memory, Memory) and not row.was_deleted
    ]
    return ImportReply.of(result, memories=memories)


def _memory_rows(result: Import) -> list[Row]:
    return [row for row in result.rows if row.destination == Destination.MEMORY]


def _about(row: Row) -> dict[str, object]:
    return {
        "index": row.index,
        "duplicate": row.is_repeat,
        "updated": row.is_update,
        "place": row.draft.place,
    }


def download(exported: Exported) -> FileResponse:
    return FileResponse(
        exported.file,
        as_attachment=True,
        filename=exported.name,
        content_type=exported.media_type,
        headers={"Cache-Control": "no-store"},
    )
