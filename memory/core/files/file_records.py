"""The few ways in which a file's row changes. Each leaves an event and keeps the file within its limits."""

from collections.abc import Sequence
from typing import Any

from accounts.refusals import Invalid, LimitReached, TooLarge
from memory.core.changes import Change, State
from memory.models import Action, FileRevision, KnowledgeFile, Scope, StoredVector
from memory.rules import limits, paths
from memory.rules.paths import Kind
from memory.rules.text import byte_size

_REVISION_FIELDS = ("content", "by_key", "version", "editor", "door", "updated_at")


def state(file: KnowledgeFile) -> State:
    return {"version": file.version, "trashed": bool(file.trashed_at), "rules_source": file.rules_source}


def row_for(scope: Scope, path: str) -> KnowledgeFile:
    """The row that a write to `path` goes to: the file, its remains in the trash, or a new one."""
    return scope.files.filter(path=path).first() or KnowledgeFile(scope=scope, path=path, version=0)


def live_text(file: KnowledgeFile) -> str:
    return "" if file.trashed_at else file.content


def of_kind(scope: Scope, kind: Kind) -> list[KnowledgeFile]:
    """Those outside the trash, newest first, without their text."""
    files = (
        scope.files.filter(trashed_at=None).defer("content", "entry_starts").order_by("-updated_at", "path")
    )
    return [file for file in files if file.kind == kind]


def check_size(file: KnowledgeFile, content: str) -> None:
    if file.kind == Kind.ALWAYS_LOADED:
        if len(content) > limits.ALWAYS_LOADED_CHARS:
            raise Invalid(
                f"With this, {file.path} would have {len(content):,} characters; "
                f"the limit is {limits.ALWAYS_LOADED_CHARS:,}.",
                field="content",
            )
    elif (size := byte_size(content)) > (limit := paths.ALLOWANCES[file.kind].size):
        raise TooLarge(
            f"This text has {size:,} bytes; {file.path} may have {limit:,} ({limit // limits.KIB:,} KiB).",
            field="content",
        )


def check_room(scope: Scope, file: KnowledgeFile) -> None:
    """For a file that is about to appear. The archive makes its own room."""
    if file.kind in (Kind.ALWAYS_LOADED, Kind.ARCHIVE):
        return
    if len(of_kind(scope, file.kind)) >= (most := paths.ALLOWANCES[file.kind].files):
        raise LimitReached(
            f"This project has {most:,} files under {file.kind}, which is the limit. "
            "Write to one of those, or delete one."
        )


def store(
    change: Change, file: KnowledgeFile, content: str, action: Action, entry_starts: Sequence[int] = ()
) -> None:
    """Save screened text as the file's next version, and keep the old one."""
    check_size(file, content)
    before = state(file) if file.version else None
    if not file.version or file.trashed_at:
        check_room(change.scopes[file.scope_id], file)
        file.trashed_at, file.rules_source = None, False
    elif content == file.content:
        return
    # An archive only grows, so its earlier versions would be copies.
    if file.version and file.kind != Kind.ARCHIVE:
        FileRevision.objects.create(file=file, **{field: getattr(file, field) for field in _REVISION_FIELDS})
        by_keys = file.revisions.filter(by_key=True).order_by("-version")
        if surplus := list(by_keys.values_list("pk", flat=True)[limits.KEY_REVISIONS_PER_FILE :]):
            FileRevision.objects.filter(pk__in=surplus).only("pk").delete()
    file.content, file.size, file.by_key = content, byte_size(content), change.actor.is_agent
    file.entry_starts = list(entry_starts)
    file.version += 1
    for field, value in change.signature.items():
        setattr(file, field, value)
    file.save()
    change.record(file.scope_id, file, action, before, state(file))


def update(change: Change, file: KnowledgeFile, action: Action, **fields: Any) -> None:
    """Change `trashed_at` or `rules_source`, which makes no new version."""
    before = state(file)
    if file.trashed_at and fields.get("trashed_at", file.trashed_at) is None:
        check_room(change.scopes[file.scope_id], file)
    for field, value in fields.items():
        setattr(file, field, value)
    if state(file) != before:
        file.save(update_fields=list(fields))
        change.record(file.scope_id, file, action, before, state(file))


def destroy(change: Change, files: Sequence[KnowledgeFile], action: Action) -> None:
    """Remove the rows, and with them every revision."""
    for file in files:
        change.record(file.scope_id, file, action, before=state(file))
        KnowledgeFile.objects.filter(pk=file.pk).only("pk").delete()
        StoredVector.objects.filter(subject_id=file.pk).delete()
