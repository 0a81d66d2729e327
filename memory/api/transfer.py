"""The REST routes that import files, undo an import, and download an export."""

import re
from typing import Annotated, Literal
from uuid import UUID

from django.http import FileResponse
from ninja import File, Form, Query, UploadedFile
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from accounts.actor import Actor
from memory.api.routing import BOTH, route
from memory.common.refusals import Forbidden, Invalid
from memory.common.vocabulary import Status
from memory.core import undo
from memory.core.transfer.export import exporting
from memory.core.transfer.importing import imports
from memory.core.transfer.importing.mirroring import Position
from memory.core.transfer.rows import Destination, Import, Row
from memory.core.visibility import exports_everything
from memory.formats.export.kinds import Format
from memory.formats.export.shape import Export
from memory.formats.imports.drafts import Split
from memory.formats.imports.sources import Upload, named
from memory.models import Memory, Scope
from memory.wire.http import download
from memory.wire.inputs import (
    Params,
)
from memory.wire.memories import MemoryFields, MemoryJson
from memory.wire.values import (
    CategoryName,
    Id,
    Ids,
    ImportanceName,
    Reply,
    at,
    doc,
    one_of,
    via,
)


class RowJson(Reply):
    index: Annotated[int, doc("What `skip` takes. Counted from 0 across all files.")]
    duplicate: bool
    updated: Annotated[bool, doc("It changes a memory that an earlier import made.")]
    place: Annotated[str, doc("The file, and the line, row or record, that it came from.")]


class PreviewedMemory(MemoryFields, RowJson):
    status: Annotated[str, one_of([Status.ACTIVE, Status.ARCHIVED], "An archived row takes no slot.")]


class ImportedMemory(MemoryJson, RowJson):
    pass


class ImportedFile(Reply):
    name: str
    paths: Annotated[list[str], doc("Where it applies. Empty: everywhere."), at("applies.paths")]
    description: Annotated[str, doc("When it applies, if it names no paths."), at("applies.description")]
    memories: Annotated[int, at("row_count")]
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
    gone: Annotated[list[GoneMemory], doc("Memories whose section is no longer in their file.")]
    archived: Annotated[int, doc("How many of `gone` the import archived."), via(len)]
    moved: Annotated[int, doc("How many memories `move` stopped mirroring from git.")]
    needed_limit: Annotated[int | None, doc("If too few slots are free, the limit that `raiseLimit` sets.")]
    warnings: list[str]
    import_id: Annotated[UUID | None, doc("Null for a dry run, and if nothing changed."), at("batch")]
    also: Annotated[
        dict[str, int] | SkipJsonSchema[None],
        doc("For an export: its new files, findings and so on."),
        Field(exclude_if=lambda also: also is None),
    ]


class ImportUndone(Reply):
    deleted: Literal[True] = True
    id: str
    reversed: int
    archived_ids: Annotated[
        Ids, doc("Memories that stay archived, as duplicates or because no slot is free."), at("archived")
    ]
    pruned_ids: Annotated[Ids, doc("Less important memories that gave up their slots."), at("pruned")]
    spared: Annotated[
        list[str], doc("Titles and paths of what was kept, because it changed after the import.")
    ]


def _previewed(result: Import, rows: list[Row]) -> ImportReply:
    memories = [PreviewedMemory.of(row.memory, **_row_fields(row)) for row in rows]
    warnings = result.warnings + ([result.obstacle.message] if result.obstacle else [])
    return ImportReply.of(result, memories=memories, warnings=warnings)


def _imported(result: Import, rows: list[Row], scope: Scope) -> ImportReply:
    memories = [
        ImportedMemory.of(
            memory, scope=scope if memory.scope_id == scope.pk else memory.scope, **_row_fields(row)
        )
        for row in rows
        # Leave out rows whose text was deleted or is in an instructions file, since they have no memory.
        if isinstance(memory := row.repeats or row.memory, Memory) and not row.was_deleted
    ]
    return ImportReply.of(result, memories=memories)


def _row_fields(row: Row) -> dict[str, object]:
    return {
        "index": row.index,
        "duplicate": row.is_repeat,
        "updated": row.is_update,
        "place": row.draft.place,
    }


Indexes = Annotated[str, doc(pattern=r"^[0-9]{1,9}(,[0-9]{1,9})*$")]
# These options are handled by the route. The others are passed to the core under the same names.
_ROUTE_OPTIONS = ("dry_run", "list_memories", "skip", "names")


class ImportOptions(Params):
    dry_run: Annotated[bool, doc("Store nothing, and say what would happen.")] = False
    list_memories: Annotated[bool, doc("If false, the reply's `memories` is empty, which is faster.")] = True
    split: Annotated[str, one_of(Split, "What makes one memory.")] = Split.SECTION.value
    skip: Annotated[list[Indexes], doc("Rows to leave out, by `index`: repeated, or with commas.")] = []
    names: Annotated[str, doc("Each file's path from the checkout's root, one a line, in their order.")] = ""
    checkout: Annotated[bool, doc("The files are all the instruction files of a checkout.")] = False
    repository: Annotated[
        str, doc("The files' repository. Memories from other repositories are not updated.")
    ] = ""
    prune: Annotated[bool, doc("Archive the memories of removed sections, even if there are many.")] = False
    move: Annotated[bool, doc("Keep the checkout's memories, but stop mirroring them from git.")] = False
    any_branch: Annotated[bool, doc("Allow a checkout that is behind, or on another branch.")] = False
    branch: Annotated[str, doc("The checkout's branch, or `HEAD` if it has none.")] = ""
    default_branch: Annotated[str, doc("If left out, the branch of the first import.")] = ""
    history: Annotated[str, doc("Its commit, then the ancestors: 12 hex digits each, with spaces.")] = ""
    committed_at: Annotated[int, doc("The commit's time, in seconds since 1970."), Field(ge=0, lt=2**40)] = 0
    raise_limit: Annotated[
        bool, doc("If too few slots are free, raise the limit. Needs an organization-wide write key.")
    ] = False
    user: Annotated[str, doc("Whose memories to take, if mem0 records have several `user_id`s.")] = ""
    encoding: Annotated[str, doc("For files that are not UTF-8 or UTF-16, such as `windows-1252`.")] = ""
    category: CategoryName | None = None
    importance: ImportanceName | None = None


@route("POST", "/import", BOTH)
def import_files(
    actor: Actor,
    scope: Scope,
    form: Form[ImportOptions],
    query: Query[ImportOptions],
    file: File[list[UploadedFile]] = [],  # noqa: B006
) -> ImportReply:
    """All or nothing, and it never prunes. Each option may be a form field or a query parameter."""
    uploads = [Upload(upload.name or "", upload.read()) for upload in file]
    options = query.given(*_ROUTE_OPTIONS) | form.given(*_ROUTE_OPTIONS)
    if not uploads and not options.get("checkout"):
        raise Invalid.about("file", "is required, as a multipart/form-data upload.")
    position = Position(**{name: options.pop(name) for name in vars(Position()) if name in options})
    request = imports.ImportRequest(
        uploads=named(uploads, form.names or query.names),
        choices=_skipping(query.skip + form.skip),
        position=position,
        lists_rows=query.list_memories and form.list_memories,
        **options,
    )
    dry_run = query.dry_run or form.dry_run
    result = (imports.preview_import if dry_run else imports.run_import)(actor, scope, request)
    listed = result.rows if request.lists_rows else []
    rows = [row for row in listed if row.destination == Destination.MEMORY]
    return _previewed(result, rows) if dry_run else _imported(result, rows, scope)


@route("DELETE", "/imports/{id}", BOTH)
def undo_import(actor: Actor, scope: Scope, id: Id) -> ImportUndone:
    """Undoes what the import added and updated, but keeps what has been edited since."""
    return ImportUndone.of(undo.undo_import(actor, scope, id), id=id)


def _skipping(values: list[str]) -> dict[int, imports.Choice]:
    indexes = " ".join(values).replace(",", " ").split()
    if not all(re.fullmatch("[0-9]{1,9}", index) for index in indexes):
        raise Invalid.about("skip", "must be row indexes, counted from 0, such as 0,3.")
    return dict.fromkeys(map(int, indexes), imports.Choice(Destination.SKIP))


class ExportOptions(Params):
    format: Annotated[str, one_of(Format, "Only JSON holds everything.")] = Format.JSON.value
    complete: Annotated[bool, doc("Refuse a key whose export would lack unreviewed text.")] = False
    trash: Annotated[bool, doc("In JSON, list deleted memories as archived. Needs a write key.")] = False


@route("GET", "/export", BOTH, also_gives=["text/markdown", "text/csv"])
def export(actor: Actor, scope: Scope, options: Query[ExportOptions]) -> Export | FileResponse:
    """A file to download. `POST /import` takes the JSON back."""
    if (options.complete or options.trash) and not exports_everything(actor):
        raise Forbidden("A complete export needs a key with write access: make one on the Keys page.")
    return download(exporting.export(actor, scope, options.format, trash=options.trash))
