"""The JSON replies about knowledge files."""

from typing import Annotated, Literal

from memory.common import knowledge_paths
from memory.wire.values import Reply, ScopeName, Time, at, doc, via


class FileJson(Reply):
    path: str
    scope: Annotated[ScopeName, at("scope.kind")]
    size: Annotated[int, doc("In bytes of UTF-8.")]
    version: Annotated[int, doc("0 for a file that was never written.")]
    always_loaded: Annotated[bool, at("kind"), via(lambda kind: kind == knowledge_paths.Kind.ALWAYS_LOADED)]
    rules_source: Annotated[bool, at("is_rules_source")]
    unreviewed: Annotated[
        bool,
        doc("It has changes by your own agents, which others get once a person approves them."),
        at("author"),
        via(lambda author: bool(author)),
    ]
    updated_at: Annotated[Time | None, via(lambda moment, file: moment if file.data["version"] else None)]


class FileWithContent(FileJson):
    content: str


class FileList(Reply):
    files: list[FileJson]


class FileReply(Reply):
    file: FileWithContent


class FileWritten(FileReply):
    warnings: list[str]


class FileDeleted(Reply):
    deleted: Literal[True] = True
    path: Annotated[str, at("file.path")]
