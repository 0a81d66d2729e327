"""Uploading a document: it becomes a Markdown file under imported/."""

import unicodedata
from itertools import count
from pathlib import PurePosixPath

from django.db.models import F

from accounts.actor import Actor
from memory.common import knowledge_paths, limits
from memory.common.inputs import clean_line
from memory.common.refusals import Invalid, Refusal, StaleEdit
from memory.core.access import Need, require
from memory.core.changes import writing
from memory.core.files import file_records
from memory.core.files.knowledge import Written, kind_at, trash_warning
from memory.core.screening import redact_secrets
from memory.formats.documents.reading import read_document
from memory.models import Action, KnowledgeFile, Scope

_LISTED_SECRETS = 100
_NUMBER_CHARS = 10


def upload_document(
    actor: Actor, scope: Scope, name: str, data: bytes, *, version: int | None = None, keep_both: bool = False
) -> Written:
    """Convert and store a document. A name that was uploaded before gets a new version.

    If `version` is given, only that version may be replaced, so 0 replaces nothing. With `keep_both`, a name
    that is taken gets a number instead.
    """
    require(actor, scope, Need.WRITE)
    name, warnings = _clean_name(actor, name)
    kind_at(scope, knowledge_paths.document_path(name))
    try:
        # Convert before taking the lock, because converting can take seconds.
        document = read_document(name, data)
    except Refusal as refusal:
        refusal.field = "file"
        raise
    text, redactions = redact_secrets(actor, document.markdown, "document")
    warnings += [*document.warnings, *redactions[:_LISTED_SECRETS]]
    if unlisted := len(redactions[_LISTED_SECRETS:]):
        warnings.append(f"Further secrets redacted from the document: {unlisted:,}.")
    with writing(actor, Need.WRITE, scope) as change:
        # macOS spells an accented name in another Unicode form.
        own_name = unicodedata.normalize("NFC", name.replace("\\", "/").rpartition("/")[2])
        file = _row_for_upload(scope, own_name, keep_both=keep_both)
        if file.version and not file.trashed_at:
            _refuse_to_replace(file, text, version)
            warnings.append(_replacement_warning(file, text))
            # Save the name here, because `store` below saves nothing if the text is unchanged.
            file.save(update_fields=["upload_name"])
        elif file.path != (usual := knowledge_paths.document_path(file.upload_name)):
            warnings.append(f"This is stored as {file.path}, because {usual} came from another file name.")
        warnings += trash_warning(actor, file)
        file_records.store(change, file, text, Action.UPLOAD)
    return Written(file, change.batch, warnings)


def _clean_name(actor: Actor, name: str) -> tuple[str, list[str]]:
    name = clean_line(name, "file", limit=limits.UPLOAD_NAME_CHARS)
    if ".." in name.replace("\\", "/").split("/"):
        raise Invalid("A file's name must not have '..' as a folder.", field="file")
    return redact_secrets(actor, name, "file's name")


def _refuse_to_replace(file: KnowledgeFile, text: str, version: int | None) -> None:
    if version not in (None, file.version) and text != file.content:
        rules = ", and is a source of rules" if file.rules_source else ""
        raise StaleEdit(
            f"{file.path} is already there, at version {file.version}{rules}.",
            version=file.version,
            content=file.content,
        )


def _replacement_warning(file: KnowledgeFile, text: str) -> str:
    if text == file.content:
        return f"{file.path} already has this text, so nothing changed."
    rules = " It is still a source of rules." if file.rules_source else ""
    return f"This is version {file.version + 1} of {file.path}; the earlier text is in its history.{rules}"


def _row_for_upload(scope: Scope, name: str, *, keep_both: bool = False) -> KnowledgeFile:
    """The row that an upload goes to: the document with that name, even in the trash, or a new one.

    Different names can give the same path, so each document records its `upload_name`.
    """
    # An import can bring a second document with the same name. Prefer one that is not in the trash.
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
    """The path for an upload called `name`. `names` maps each stored path to its upload name."""
    if known := [path for path, held in names.items() if held == name]:
        return known[0]
    # A file without an upload name (written in the editor, or by an older release) may be replaced.
    if not names.get(path := knowledge_paths.document_path(name)):
        return path
    numbered = (knowledge_paths.document_path(name, number) for number in count(2))
    return next(path for path in numbered if path not in names)
