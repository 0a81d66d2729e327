"""Reading and writing knowledge files."""

from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import QuerySet

from accounts.actor import Actor
from accounts.inputs import clean_text
from accounts.refusals import Forbidden, Invalid, NotFound, StaleEdit
from accounts.rights import Right
from memory.core.access import Need, allows, require
from memory.core.briefings.composing import budget_warnings
from memory.core.changes import writing
from memory.core.files import file_records
from memory.core.files.appending import append_entry
from memory.core.screening import refuse_secrets
from memory.models import Action, FileRevision, KnowledgeFile, Scope
from memory.rules import limits, paths
from memory.rules.paths import Kind

_WRITTEN_ELSEWHERE = {
    Kind.CODE: "The code map is written by `carryover map`.",
    Kind.ARCHIVE: "The archive is read-only: it takes what overflows from notes.",
}


@dataclass(frozen=True)
class Written:
    """`batch` is what Undo takes."""

    file: KnowledgeFile
    batch: UUID
    warnings: list[str] = field(default_factory=list)


def list_files(actor: Actor, scope: Scope) -> list[KnowledgeFile]:
    """By kind, then by name, without their text."""
    require(actor, scope, Need.READ)
    files = scope.files.filter(trashed_at=None).defer("content", "entry_starts")
    return sorted(files, key=lambda file: paths.order(file.path))


def kind_at(scope: Scope, path: str) -> Kind:
    """Refuses a path that no file of this scope can have."""
    if scope.is_organization and path != paths.RULES:
        raise NotFound(f"There is no such file. The organization has only {paths.RULES}.")
    if kind := paths.kind_of(path):
        return kind
    raise Invalid(
        "That is not the path of a knowledge file. Paths are business.md, rules.md, api.md, ui.md, "
        f"notes/NAME.md, imported/NAME.md, and those under code/ and archive/. {paths.NAME_RULE}",
        field="path",
    )


def get_file(actor: Actor, scope: Scope, path: str, *, or_new: bool = False) -> KnowledgeFile:
    """A missing always-loaded file reads as empty, at version 0. With `or_new`, any missing file does."""
    require(actor, scope, Need.READ)
    missing = NotFound(f"This {scope.kind} has no such file. List the files to see their paths.")
    if not or_new and paths.kind_of(path) is None and ".." not in path:
        raise missing
    kind = kind_at(scope, path)
    file = scope.files.filter(path=path, trashed_at=None).first()
    if file is None and not (or_new or kind == Kind.ALWAYS_LOADED):
        raise missing
    return file or KnowledgeFile(scope=scope, path=path, version=0)


def _need_to_write(kind: Kind) -> Need:
    return Need.REPORT if kind == Kind.NOTES else Need.WRITE


def may_write(actor: Actor, scope: Scope, kind: Kind) -> bool:
    return kind not in _WRITTEN_ELSEWHERE and allows(actor, scope, _need_to_write(kind))


def write_file(
    actor: Actor,
    scope: Scope,
    path: str,
    *,
    content: str,
    append: bool = False,
    version: int | None = None,
    not_secret: bool = False,
) -> Written:
    """Replace the file's text, or add an entry to it. `version`, if given, must be the current one."""
    require(actor, scope, Need.READ)
    kind = kind_at(scope, path)
    if kind in _WRITTEN_ELSEWHERE:
        raise Forbidden(_WRITTEN_ELSEWHERE[kind])
    with writing(actor, _need_to_write(kind), scope) as change:
        file = file_records.row_for(scope, path)
        limit = limits.ALWAYS_LOADED_CHARS if kind == Kind.ALWAYS_LOADED else limits.UPLOAD_BYTES
        text = clean_text(content, "content", limit=limit, required=append)
        file_records.check_size(file, text)
        _refuse_stale(file, version)
        # A file that has such a name already stays writable.
        new_name = {} if file.version else {"path": path}
        refuse_secrets(actor, {**new_name, "content": text}, not_secret=not_secret)
        warnings = word_of_trash(actor, file)
        if append and kind == Kind.NOTES:
            warnings += append_entry(change, scope, file, text)
        elif append:
            file_records.store(change, file, extended(file, text), Action.APPEND)
        else:
            file_records.store(change, file, text, Action.EDIT)
    if kind == Kind.ALWAYS_LOADED:
        warnings = budget_warnings(actor, scope)
    return Written(file, change.batch, warnings)


def word_of_trash(actor: Actor, file: KnowledgeFile) -> list[str]:
    """For a write that is about to take the name of a file in the trash."""
    if not file.trashed_at or Right.USE_TRASH not in actor.rights:
        return []
    return [
        f"A file named {file.path} was in the trash. This one takes its place, "
        f"and the deleted text is version {file.version} in its history."
    ]


def _refuse_stale(file: KnowledgeFile, version: int | None) -> None:
    current = 0 if file.trashed_at else file.version
    if version not in (None, current):
        raise StaleEdit(
            f"This edit was made from version {version}, but {file.path} is at version {current}. "
            "Read that one, then edit again.",
            version=current,
            content=file_records.live_text(file),
        )


def extended(file: KnowledgeFile, addition: str) -> str:
    text = f"{file_records.live_text(file)}\n\n{addition}".strip()
    file_records.check_size(file, text)
    return text


def set_rules_source(actor: Actor, scope: Scope, path: str, *, on: bool) -> Written:
    with writing(actor, Need.WRITE, scope) as change:
        file = get_file(actor, scope, path)
        if file.kind == Kind.DOCUMENT:
            file_records.update(change, file, Action.CONFIGURE, rules_source=on)
        elif on != file.is_rules_source:
            raise Invalid(
                "Only a document has this switch. Always-loaded files are always sources of rules; "
                "notes, the code map and the archive never are.",
                field="rules_source",
            )
    return Written(file, change.batch)


def list_file_revisions(actor: Actor, scope: Scope, path: str) -> QuerySet[FileRevision]:
    """The earlier versions, newest first."""
    return FileRevision.objects.filter(file=get_file(actor, scope, path).pk).order_by("-version")


def get_file_revision(actor: Actor, scope: Scope, path: str, version: int) -> FileRevision:
    if revision := list_file_revisions(actor, scope, path).filter(version=version).first():
        return revision
    raise NotFound(f"Version {version} of {path} is not kept.")


def restore_file_revision(actor: Actor, scope: Scope, path: str, version: int) -> Written:
    """Store an earlier version's text as the next version."""
    return write_file(actor, scope, path, content=get_file_revision(actor, scope, path, version).content)
