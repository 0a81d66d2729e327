"""Which document an upload goes to. Many names give the same path, so each document keeps its own."""

from itertools import count
from pathlib import PurePosixPath

from django.db.models import F

from memory.common import knowledge_paths
from memory.core.files import file_records
from memory.models import KnowledgeFile, Scope

_NUMBER_CHARS = 10


def row_for_upload(scope: Scope, name: str, *, keep_both: bool = False) -> KnowledgeFile:
    """The document of that name, its remains in the trash, or a new one. Its `upload_name` is set."""
    # An import can bring a second document of one name. One outside the trash comes first.
    files = scope.files.order_by(F("trashed_at").desc(nulls_first=True), "path")
    names = dict(files.values_list("path", "upload_name"))
    path = _path(name, names)
    if keep_both:
        given = PurePosixPath(name)
        for number in count(2):
            if path not in names:
                break
            name = f"{given.stem[: knowledge_paths.NAME_CHARS - _NUMBER_CHARS]} ({number}){given.suffix}"
            path = _path(name, names)
    file = file_records.row_for(scope, path)
    file.upload_name = name
    return file


def _path(name: str, names: dict[str, str]) -> str:
    if known := [path for path, held in names.items() if held == name]:
        return known[0]
    # One with no name was written in the editor, or stored by a release that kept none.
    if not names.get(path := knowledge_paths.document_path(name)):
        return path
    numbered = (knowledge_paths.document_path(name, number) for number in count(2))
    return next(path for path in numbered if path not in names)
