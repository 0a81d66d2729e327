"""Uploading a document: it becomes a Markdown file under imported/."""

from accounts.actor import Actor
from accounts.inputs import clean_line
from accounts.refusals import Invalid, Refusal
from memory.core.access import Need, require
from memory.core.changes import writing
from memory.core.files import file_records
from memory.core.files.knowledge import Written, kind_at, word_of_trash
from memory.core.screening import redact_secrets
from memory.formats.documents.reading import read_document
from memory.models import Action, KnowledgeFile, Scope
from memory.rules import limits, paths

_LISTED_SECRETS = 100


def upload_document(actor: Actor, scope: Scope, name: str, data: bytes) -> Written:
    """A name that was uploaded before gets a new version. Every refusal over the file names that field."""
    require(actor, scope, Need.WRITE)
    name, warnings = _clean_name(actor, name)
    path = paths.document_path(name)
    kind_at(scope, path)
    try:
        # Before the lock: converting can take seconds.
        document = read_document(name, data)
    except Refusal as refusal:
        refusal.field = "file"
        raise
    text, redactions = redact_secrets(actor, document.markdown, "document")
    warnings += [*document.warnings, *redactions[:_LISTED_SECRETS]]
    if unlisted := len(redactions[_LISTED_SECRETS:]):
        warnings.append(f"Further secrets redacted from the document: {unlisted:,}.")
    with writing(actor, Need.WRITE, scope) as change:
        file = file_records.row_for(scope, path)
        if file.version and not file.trashed_at:
            warnings.append(_replacing(file, text))
        warnings += word_of_trash(actor, file)
        file_records.store(change, file, text, Action.UPLOAD)
    return Written(file, change.batch, warnings)


def _clean_name(actor: Actor, name: str) -> tuple[str, list[str]]:
    name = clean_line(name, "file", limit=limits.UPLOAD_NAME_CHARS)
    if ".." in name.replace("\\", "/").split("/"):
        raise Invalid("A file's name must not have '..' as a folder.", field="file")
    return redact_secrets(actor, name, "file's name")


def _replacing(file: KnowledgeFile, text: str) -> str:
    if text == file.content:
        return f"{file.path} already has this text, so nothing changed."
    rules = " It is still a source of rules." if file.rules_source else ""
    return f"This is version {file.version + 1} of {file.path}; the earlier text is in its history.{rules}"
