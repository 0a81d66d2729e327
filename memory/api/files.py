"""The REST routes for knowledge files and uploaded documents."""

from typing import Annotated

from django.http import HttpRequest
from ninja import File, UploadedFile

from accounts.actor import Actor
from memory.api.routing import BOTH, PROJECT, route
from memory.common import knowledge_paths
from memory.common.limits import ALWAYS_LOADED_CHARS, DOCUMENT_BYTES, KIB, MIB, NOTES_BYTES
from memory.common.refusals import Invalid
from memory.core.files import documents, knowledge
from memory.models import Scope
from memory.wire import files as wire
from memory.wire.inputs import (
    JsonBody,
)
from memory.wire.values import Version, doc

FilePath = Annotated[
    str,
    doc(
        "`business.md`, `rules.md`, `api.md`, `ui.md`, `notes/NAME.md`, `imported/NAME.md`, or a file under "
        "`code/` or `archive/`. The organization has only `rules.md`.",
        examples=[knowledge_paths.RULES],
    ),
]
Text = Annotated[
    str,
    doc(
        f"An always-loaded file holds {ALWAYS_LOADED_CHARS:,} characters, a notes file "
        f"{NOTES_BYTES // KIB} KiB of UTF-8, and a document {DOCUMENT_BYTES // MIB} MiB.",
        maxLength=DOCUMENT_BYTES,
    ),
]


class FileBody(JsonBody):
    content: Text
    version: Version | None = None


class FilePatch(JsonBody):
    rules_source: bool


def takes_a_file(request: HttpRequest) -> bool:
    """Whether this request writes a knowledge file, and so is allowed the larger `FILE_BODY_BYTES`."""
    route = getattr(request.resolver_match, "route", "")
    return request.method in ("PUT", "POST") and route.endswith("/files/<path:path>")


@route("GET", "/files", BOTH)
def list_files(actor: Actor, scope: Scope) -> wire.FileList:
    return wire.FileList.of(files=knowledge.list_files(actor, scope))


@route("GET", "/files/{path:path}", BOTH)
def get_file(actor: Actor, scope: Scope, path: FilePath) -> wire.FileReply:
    """An always-loaded file that was never written reads as empty, at version 0."""
    return wire.FileReply.of(file=knowledge.get_file(actor, scope, path))


@route("PUT", "/files/{path:path}", BOTH)
def replace_file(actor: Actor, scope: Scope, path: FilePath, body: FileBody) -> wire.FileWritten:
    """Makes the file if it is missing. With `version`, a write made from an older one is refused."""
    return wire.FileWritten.of(knowledge.write_file(actor, scope, path, **body.given()))


@route("POST", "/files/{path:path}", BOTH)
def append_to_file(actor: Actor, scope: Scope, path: FilePath, body: FileBody) -> wire.FileWritten:
    """Adds `content` as a new paragraph. A full notes file moves its oldest entries to `archive/`."""
    return wire.FileWritten.of(knowledge.write_file(actor, scope, path, append=True, **body.given()))


@route("PATCH", "/files/{path:path}")
def set_rules_source(actor: Actor, scope: Scope, path: FilePath, body: FilePatch) -> wire.FileWritten:
    """Sets whether findings may quote this document as a rule. Other files have no such setting."""
    return wire.FileWritten.of(knowledge.set_rules_source(actor, scope, path, on=body.rules_source))


@route("DELETE", "/files/{path:path}", BOTH)
def delete_file(actor: Actor, scope: Scope, path: FilePath) -> wire.FileDeleted:
    """Moves it to the trash, from which a person can restore it. The archive is read-only."""
    return wire.FileDeleted.of(knowledge.delete_file(actor, scope, path))


@route("POST", "/documents", PROJECT, status=201)
def upload_document(actor: Actor, scope: Scope, file: File[list[UploadedFile]]) -> wire.FileWritten:
    """One PDF, DOCX, HTML, Markdown or text file. It is kept as Markdown, at `imported/NAME.md`."""
    if len(file) > 1:
        raise Invalid("Send one file in each request.", field="file")
    written = documents.upload_document(actor, scope, file[0].name or "", file[0].read())
    return wire.FileWritten.of(written)
