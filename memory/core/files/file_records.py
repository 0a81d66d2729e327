"""Storing changes to files' rows. Each change records an event and keeps the file within its limits."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Max, QuerySet

from memory.common import knowledge_paths, limits
from memory.common.knowledge_paths import Kind
from memory.common.refusals import Invalid, LimitReached, TooLarge
from memory.common.text import byte_size
from memory.core.changes import Change, State
from memory.core.files.diffs import merge
from memory.models import Action, FileRevision, KnowledgeFile, Scope, StoredVector

REVISION_FIELDS = ("content", "by_key", "version", "editor", "door", "updated_at")


def state(file: KnowledgeFile) -> State:
    return {"version": file.version, "trashed": bool(file.trashed_at), "rules_source": file.rules_source}


def row_for(scope: Scope, path: str, author: str = "") -> KnowledgeFile:
    """The row that a write to `path` goes to: the team's file, even if it is in the trash, or a new one.

    With an `author`, it is that author's draft. A new draft starts as a copy of the team's file.
    """
    if author and (draft := waiting_drafts(scope).filter(path=path, author=author).first()):
        return draft
    new = KnowledgeFile(scope=scope, path=path, author=author, version=0)
    file = scope.files.filter(path=path, author="").first()
    if not author:
        return file or new
    if file and not file.trashed_at:
        new.base = new.content = file.content
        new.size, new.entry_starts = file.size, file.entry_starts
    return new


def waiting_drafts(scope: Scope) -> QuerySet[KnowledgeFile]:
    return scope.files.filter(trashed_at=None).exclude(author="")


def live_text(file: KnowledgeFile) -> str:
    return "" if file.trashed_at else file.content


def of_kind(scope: Scope, kind: Kind, *authors: str) -> list[KnowledgeFile]:
    """The authors' files of a kind, newest first, without text or trashed ones. The author "" is the team."""
    live = scope.files.filter(trashed_at=None, author__in=authors)
    files = live.defer("content", "base", "entry_starts").order_by("-updated_at", "path")
    return [file for file in files if file.kind == kind]


def check_size(file: KnowledgeFile, content: str) -> None:
    if file.kind == Kind.ALWAYS_LOADED:
        if len(content) > limits.ALWAYS_LOADED_CHARS:
            raise Invalid(
                f"With this, {file.path} would have {len(content):,} characters; "
                f"the limit is {limits.ALWAYS_LOADED_CHARS:,}.",
                field="content",
            )
        return
    # A draft also holds the team's text, which may have grown to its own limit since the draft was written.
    limit = knowledge_paths.ALLOWANCES[file.kind].size * (2 if file.author else 1)
    if (size := byte_size(content)) > limit:
        raise TooLarge(
            f"This text has {size:,} bytes; {file.path} may have {limit:,} ({limit // limits.KIB:,} KiB).",
            field="content",
        )


def check_room(scope: Scope, file: KnowledgeFile) -> None:
    """Refuse a new file if there are too many of its kind. The archive drops its oldest files instead.

    Drafts count only for their author, so that one author's agents cannot use up the room of the others.
    """
    if file.kind in (Kind.ALWAYS_LOADED, Kind.ARCHIVE):
        return
    others = {other.path for other in of_kind(scope, file.kind, "", file.author)} - {file.path}
    if len(others) >= (most := knowledge_paths.ALLOWANCES[file.kind].files):
        raise LimitReached(
            f"This project has {most:,} files under {file.kind}, which is the limit. "
            "Write to one of those, or delete one."
        )


def store(
    change: Change, file: KnowledgeFile, content: str, action: Action, entry_starts: Sequence[int] = ()
) -> None:
    """Save screened text as the file's next version, and keep the old one."""
    check_size(file, content)
    scope = change.scopes[file.scope_id]
    before = state(file) if file.version else None
    if not file.version or file.trashed_at:
        check_room(scope, file)
        file.trashed_at, file.rules_source = None, False
    elif content == file.content:
        return
    # Overflow only adds to an archive, so its earlier versions would be copies.
    if file.version and (file.kind, action) != (Kind.ARCHIVE, Action.APPEND):
        _keep_revision(file)
    _set_text(scope, file, content, entry_starts)
    file.by_key = change.actor.is_agent
    for field, value in change.signature.items():
        setattr(file, field, value)
    file.save()
    change.record(file.scope_id, file, action, before, state(file))
    if not file.author:
        update_drafts(change, file)


def _keep_revision(file: KnowledgeFile) -> None:
    FileRevision.objects.create(file=file, **{field: getattr(file, field) for field in REVISION_FIELDS})
    by_keys = file.revisions.filter(by_key=True).order_by("-version")
    if surplus := list(by_keys.values_list("pk", flat=True)[limits.KEY_REVISIONS_PER_FILE :]):
        FileRevision.objects.filter(pk__in=surplus).only("pk").delete()


def _set_text(scope: Scope, file: KnowledgeFile, content: str, entry_starts: Sequence[int] = ()) -> None:
    file.content, file.size, file.entry_starts = content, byte_size(content), list(entry_starts)
    if knowledge_paths.has_drafts(file.path):
        # A file and its drafts share one series of versions, so a number that an agent holds names one text.
        file.version = scope.files.filter(path=file.path).aggregate(last=Max("version", default=0))["last"]
    file.version += 1


def update_drafts(change: Change, file: KnowledgeFile) -> None:
    """Merge the team's file into the drafts of it, so that each differs from it only by its author's changes.

    This leaves no event of its own: undoing the change to the team's file updates the drafts again.
    """
    if not knowledge_paths.has_drafts(file.path):
        return
    scope, text = change.scopes[file.scope_id], live_text(file)
    for draft in waiting_drafts(scope).filter(path=file.path).exclude(base=text):
        merged = merge(draft.base, text, draft.content)
        if merged == text:
            # The team's file now says all that the draft does, so nothing is left to review.
            update(change, draft, Action.SUPERSEDE, trashed_at=change.now)
            continue
        if file.kind != Kind.ARCHIVE:
            _keep_revision(draft)
        _set_text(scope, draft, merged)
        draft.base = text
        draft.save()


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
        if not file.author:
            update_drafts(change, file)


def destroy(change: Change, files: Sequence[KnowledgeFile], action: Action) -> None:
    """Remove the rows, and with them every revision."""
    for file in files:
        change.record(file.scope_id, file, action, before=state(file))
        KnowledgeFile.objects.filter(pk=file.pk).only("pk").delete()
        StoredVector.objects.filter(subject_id=file.pk).delete()
