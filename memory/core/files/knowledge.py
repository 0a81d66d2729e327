"""Reading, writing, deleting and restoring knowledge files."""

from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import QuerySet

from accounts.actor import Actor
from memory.common import knowledge_paths, limits
from memory.common.inputs import clean_text
from memory.common.knowledge_paths import Kind
from memory.common.refusals import Forbidden, Invalid, NotFound, StaleEdit
from memory.common.rights import Right
from memory.core.access import Need, allows, by_id, require
from memory.core.briefing.composing import budget_warnings
from memory.core.changes import Change, writing
from memory.core.files import drafts, file_records
from memory.core.files.diffs import merge
from memory.core.files.overflow import append_entry
from memory.core.screening import refuse_secrets
from memory.core.visibility import readable_files, trash_cutoff
from memory.models import Action, FileRevision, KnowledgeFile, Scope

_WRITTEN_ELSEWHERE = {
    Kind.CODE: "The code map is written by `carryover map`.",
    Kind.ARCHIVE: "The archive is read-only. It holds the oldest entries of full notes files.",
}


@dataclass(frozen=True)
class Written:
    """The result of a write to a file. Pass `batch` to Undo to reverse it."""

    file: KnowledgeFile
    batch: UUID
    warnings: list[str] = field(default_factory=list)


def list_files(actor: Actor, scope: Scope) -> list[KnowledgeFile]:
    """The files that `get_file` gives this actor: by kind, then by name, without their text."""
    require(actor, scope, Need.READ)
    files = _by_path(actor, scope).defer("content", "base", "entry_starts")
    by_path = {file.path: file for file in files}
    return [by_path[path] for path in sorted(by_path, key=knowledge_paths.order)]


def _by_path(actor: Actor, scope: Scope) -> QuerySet[KnowledgeFile]:
    """For a key, its author's drafts take the place of the team's files. A person opens a draft by its id."""
    files = readable_files(actor, scope)
    return files if actor.is_agent else files.filter(author="")


def list_drafts(actor: Actor, scope: Scope) -> QuerySet[KnowledgeFile]:
    """The drafts that wait for review. People see every author's."""
    require(actor, scope, Need.READ)
    return readable_files(actor, scope).exclude(author="").order_by("path", "updated_at")


def get_draft(actor: Actor, scope: Scope, path: str, ref: str) -> KnowledgeFile:
    return by_id(list_drafts(actor, scope).filter(path=path), ref, "waiting draft")


def kind_at(scope: Scope, path: str) -> Kind:
    """The kind of file at `path`. It refuses a path that no file of this scope can have."""
    if scope.is_organization and path != knowledge_paths.RULES:
        raise NotFound(f"There is no such file. The organization has only {knowledge_paths.RULES}.")
    if kind := knowledge_paths.kind_of(path):
        return kind
    raise Invalid(
        "That is not the path of a knowledge file. Paths are business.md, rules.md, api.md, ui.md, "
        f"notes/NAME.md, imported/NAME.md, and those under code/ and archive/. {knowledge_paths.NAME_RULE}",
        field="path",
    )


def get_file(actor: Actor, scope: Scope, path: str, *, or_new: bool = False) -> KnowledgeFile:
    """A key gets its author's draft, if there is one that it may read. Everyone else gets the team's file.

    A missing always-loaded file reads as empty, at version 0. With `or_new`, any missing file does.
    """
    require(actor, scope, Need.READ)
    missing = NotFound(f"This {scope.kind} has no such file. List the files to see their paths.")
    if not or_new and knowledge_paths.kind_of(path) is None and ".." not in path:
        raise missing
    kind = kind_at(scope, path)
    file = _by_path(actor, scope).filter(path=path).last()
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
    """Replace the file's text, or add an entry to it. `version`, if given, must be the current one.

    An agent key writes to its author's draft. The result holds the file as the actor now reads it.
    """
    require(actor, scope, Need.READ)
    kind = kind_at(scope, path)
    if kind in _WRITTEN_ELSEWHERE:
        raise Forbidden(_WRITTEN_ELSEWHERE[kind])
    with writing(actor, _need_to_write(kind), scope) as change:
        author = actor.key.author if actor.key and Right.WRITE not in actor.rights else ""
        file, shown = file_records.row_for(scope, path, author), get_file(actor, scope, path, or_new=True)
        limit = limits.ALWAYS_LOADED_CHARS if kind == Kind.ALWAYS_LOADED else limits.UPLOAD_BYTES
        text = clean_text(content, "content", limit=limit, required=append)
        file_records.check_size(KnowledgeFile(path=path), text)
        _refuse_stale(shown, version)
        # Check the path for secrets only if it is new, so that an existing file stays writable.
        new_name = {} if file.version or shown.version else {"path": path}
        refuse_secrets(actor, {**new_name, "content": text}, not_secret=not_secret)
        warnings = trash_warning(actor, file)
        if append and kind == Kind.NOTES:
            warnings += append_entry(change, scope, file, text)
        elif append:
            file_records.store(change, file, extended(file, text), Action.APPEND)
        else:
            warnings += _replace(change, file, shown, text)
        written = get_file(actor, scope, path, or_new=True)
    if kind == Kind.ALWAYS_LOADED:
        warnings = budget_warnings(actor, scope)
    if author and file.version and not file.trashed_at:
        readers = "Only your own agents get" if written.author else "No agent gets"
        warnings.append(f"{readers} what you wrote to {path} until a person approves it in Review.")
    return Written(written, change.batch, warnings)


def _replace(change: Change, file: KnowledgeFile, shown: KnowledgeFile, text: str) -> list[str]:
    """Store `text` in `file`. It is an edit of `shown`, the row that the writer read."""
    warnings = []
    if file.author and not shown.author:
        # The project hides unreviewed drafts even from their author, so merge instead of overwriting.
        text = merge(shown.content, file.content, text)
        file_records.check_size(shown, text)
    elif shown.author and not file.author and drafts.repeats_waiting_text(shown, text):
        # A write key has read its author's draft. Only its own changes go to the team's file.
        text = merge(shown.content, shown.base, text)
        warnings.append(f"What your agents wrote to {file.path} still waits for review. The rest is saved.")
    if not file.author or text != file.base:
        file_records.store(change, file, text, Action.EDIT)
    elif file.version:
        # The draft no longer differs from the team's file.
        file_records.update(change, file, Action.DELETE, trashed_at=change.now)
    return warnings


def trash_warning(actor: Actor, file: KnowledgeFile) -> list[str]:
    """A warning, if the write is about to replace a file of the same name in the trash."""
    if not file.trashed_at or Right.USE_TRASH not in actor.rights:
        return []
    return [
        f"A file named {file.path} was in the trash. This one takes its place, "
        f"and the deleted text is version {file.version} in its history."
    ]


def _refuse_stale(file: KnowledgeFile, version: int | None) -> None:
    if version not in (None, file.version):
        raise StaleEdit(
            f"This edit was made from version {version}, but {file.path} is at version {file.version}. "
            "Read that one, then edit again.",
            version=file.version,
            content=file.content,
        )


def extended(file: KnowledgeFile, addition: str) -> str:
    """The file's text with a paragraph added. It refuses if the result is too long."""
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


def restore_file_revision(
    actor: Actor, scope: Scope, path: str, version: int, *, current: int | None = None
) -> Written:
    """Store an earlier version's text as the next version. `current` is the one that the caller last saw."""
    content = get_file_revision(actor, scope, path, version).content
    return write_file(actor, scope, path, content=content, version=current)


def add_rule(actor: Actor, scope: Scope, *, content: str, not_secret: bool = False) -> Written | None:
    """Append a rule to the instructions. Return None, and write nothing, if they already have these lines."""
    require(actor, scope, Need.WRITE)
    rule = clean_text(content, "content", limit=limits.ALWAYS_LOADED_CHARS)
    file = get_file(actor, scope, knowledge_paths.RULES)
    if f"\n{rule}\n" in f"\n{file.content}\n":
        return None
    return write_file(
        actor, scope, file.path, content=rule, append=True, version=file.version, not_secret=not_secret
    )


def delete_file(actor: Actor, scope: Scope, path: str) -> Written:
    with writing(actor, Need.WRITE, scope) as change:
        file = get_file(actor, scope, path)
        if file.author:
            # The key was given its author's draft, but only the team's file can be deleted.
            file = file_records.row_for(scope, path)
            if not file.version or file.trashed_at:
                raise Invalid(
                    f"{path} is only a draft so far. A reviewer can approve or revert it in Review."
                )
        if file.kind == Kind.ARCHIVE:
            raise Forbidden("The archive is read-only. An admin can erase one of its files in the dashboard.")
        _refuse_map_page(file)
        if file.version:
            file_records.update(change, file, Action.DELETE, trashed_at=change.now)
    return Written(file, change.batch)


def list_trashed_files(actor: Actor, scope: Scope) -> QuerySet[KnowledgeFile]:
    require(actor, scope, Need.READ)
    actor.require(Right.USE_TRASH)
    trashed = scope.files.filter(author="", trashed_at__gte=trash_cutoff())
    return trashed.defer("content").order_by("-trashed_at")


def has_closed_drafts(actor: Actor, scope: Scope, path: str) -> bool:
    """Whether drafts of the file are still kept for Undo. Erasing the file removes them."""
    require(actor, scope, Need.READ)
    actor.require(Right.USE_TRASH)
    return scope.files.filter(path=path, trashed_at__isnull=False).exclude(author="").exists()


def restore_file(actor: Actor, scope: Scope, path: str) -> Written:
    with writing(actor, Need.WRITE, scope) as change:
        kind_at(scope, path)
        file = list_trashed_files(actor, scope).filter(path=path).first()
        if file is None:
            raise NotFound(f"{path} is not in the trash.")
        _refuse_map_page(file)
        deleted_with_it = list(scope.files.filter(path=path, trashed_at=file.trashed_at).exclude(author=""))
        file_records.update(change, file, Action.RESTORE, trashed_at=None)
        for draft in deleted_with_it:
            drafts.reopen(change, draft, Action.RESTORE)
    return Written(file, change.batch)


def _refuse_map_page(file: KnowledgeFile) -> None:
    if file.kind == Kind.CODE:
        raise Forbidden("This page is part of a code map. Delete the whole map, or run `carryover map`.")
