from ninja import File, UploadedFile

from accounts.actor import Actor
from memory.api.routing import PROJECT, Routes
from memory.common.refusals import Invalid
from memory.core.files import documents
from memory.models import Scope
from memory.wire import files as wire

routes = Routes("Documents")


@routes.on("POST", "/documents", PROJECT, status=201)
def upload_document(actor: Actor, scope: Scope, file: File[list[UploadedFile]]) -> wire.FileWritten:
    """One PDF, DOCX, HTML, Markdown or text file. It is kept as Markdown, at `imported/NAME.md`."""
    if len(file) > 1:
        raise Invalid("Send one file in each request.", field="file")
    written = documents.upload_document(actor, scope, file[0].name or "", file[0].read())
    return wire.FileWritten.of(written)
