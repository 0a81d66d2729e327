from collections.abc import Iterable
from typing import Annotated, Literal

from typing_extensions import TypedDict

from memory.core.files.knowledge import Written
from memory.models import KnowledgeFile, Scope
from memory.rules import paths
from memory.wire.values import ScopeName, Time, stated, time


class FileJson(TypedDict):
    path: str
    scope: ScopeName
    size: Annotated[int, stated("In bytes of UTF-8.")]
    version: Annotated[int, stated("0 for a file that was never written.")]
    alwaysLoaded: bool
    rulesSource: bool
    updatedAt: Time | None


class FileWithContent(FileJson):
    content: str


class FileList(TypedDict):
    files: list[FileJson]


class FileReply(TypedDict):
    file: FileWithContent


class FileWritten(FileReply):
    warnings: list[str]


class FileDeleted(TypedDict):
    deleted: Literal[True]
    path: str


def file_json(file: KnowledgeFile, scope: Scope) -> FileJson:
    always_loaded = file.path in paths.always_loaded(organization=scope.is_organization)
    return {
        "path": file.path,
        "scope": scope.kind,
        "size": file.size,
        "version": file.version,
        "alwaysLoaded": always_loaded,
        "rulesSource": file.is_rules_source,
        "updatedAt": time(file.updated_at) if file.version else None,
    }


def file_list(files: Iterable[KnowledgeFile], scope: Scope) -> FileList:
    return {"files": [file_json(file, scope) for file in files]}


def file_reply(file: KnowledgeFile, scope: Scope) -> FileReply:
    return {"file": {**file_json(file, scope), "content": file.content}}


def file_written(written: Written, scope: Scope) -> FileWritten:
    return {**file_reply(written.file, scope), "warnings": written.warnings}


def file_deleted(written: Written) -> FileDeleted:
    return {"deleted": True, "path": written.file.path}
