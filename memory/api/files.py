from typing import Annotated

from accounts.actor import Actor
from memory.api.inputs import Count, JsonBody
from memory.api.routing import BOTH, Routes
from memory.core import files
from memory.models import Scope
from memory.rules import paths
from memory.rules.limits import ALWAYS_LOADED_CHARS
from memory.wire import files as wire
from memory.wire.values import stated

routes = Routes("Files")

FilePath = Annotated[str, stated(examples=[paths.RULES])]


class FileText(JsonBody):
    content: Annotated[str, stated(maxLength=ALWAYS_LOADED_CHARS)]
    version: Count | None = None


@routes.on("GET", "/files", BOTH)
def list_files(actor: Actor, scope: Scope) -> wire.FileList:
    return wire.file_list(files.list_files(actor, scope), scope)


@routes.on("GET", "/files/{path:path}", BOTH)
def get_file(actor: Actor, scope: Scope, path: FilePath) -> wire.FileReply:
    """An always-loaded file that was never written reads as empty, at version 0."""
    return wire.file_reply(files.get_file(actor, scope, path), scope)


@routes.on("PUT", "/files/{path:path}", BOTH)
def replace_file(actor: Actor, scope: Scope, path: FilePath, body: FileText) -> wire.FileWritten:
    """With `version`, a write made from an older one is refused."""
    return wire.file_written(files.write_file(actor, scope, path, **body.given()), scope)


@routes.on("POST", "/files/{path:path}", BOTH)
def append_to_file(actor: Actor, scope: Scope, path: FilePath, body: FileText) -> wire.FileWritten:
    """Adds `content` as a new paragraph."""
    return wire.file_written(files.write_file(actor, scope, path, append=True, **body.given()), scope)
