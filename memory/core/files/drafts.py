"""Approving, reverting and reopening drafts, which hold what agent keys wrote to a file."""

from collections.abc import Sequence

from memory.common import knowledge_paths
from memory.common.refusals import StaleEdit
from memory.core.changes import Change
from memory.core.files import file_records, overflow
from memory.core.files.diffs import merge
from memory.core.files.overflow import drop_surplus_archives, store_with_overflow
from memory.core.snapshot.entry import File
from memory.models import Action, KnowledgeFile


def decide(change: Change, shown: Sequence[File], *, approve: bool) -> None:
    """Approve or revert drafts. It is refused if any has changed since the reviewer was shown it."""
    waiting = KnowledgeFile.objects.filter(scope__in=change.scopes, trashed_at=None)
    for file in shown:
        if not waiting.filter(pk=file.id, version=file.version).exists():
            message = f"The draft of {file.path} has changed since it was shown. Look at the queue again."
            raise StaleEdit(message, version=file.version, content="")
    for file in shown:
        # Approving one draft updates the others of its file, and closes any that it leaves with nothing new.
        if draft := waiting.filter(pk=file.id).first():
            action = Action.APPROVE if approve else Action.DELETE
            file_records.update(change, draft, action, trashed_at=change.now)
            if approve:
                _publish(change, draft)


def _publish(change: Change, draft: KnowledgeFile) -> None:
    scope = change.scopes[draft.scope_id]
    file = file_records.row_for(scope, draft.path)
    # The team's file may have grown since the draft was written, so the two together may not fit.
    fitted = overflow.fit(draft.content, draft.entry_starts, knowledge_paths.ALLOWANCES[file.kind].size)
    change.remarks += store_with_overflow(change, scope, file, fitted, Action.EDIT)
    drop_surplus_archives(change, scope)


def reopen(change: Change, draft: KnowledgeFile, action: Action) -> None:
    """Put a closed draft back in Review. If its author has started another since, the two are merged."""
    scope = change.scopes[draft.scope_id]
    newer = file_records.row_for(scope, draft.path, draft.author)
    if newer.version:
        changes = merge(draft.base, newer.base, draft.content)
        file_records.store(change, newer, merge(newer.base, changes, newer.content), action)
    else:
        file_records.update(change, draft, action, trashed_at=None)
        file_records.update_drafts(change, file_records.row_for(scope, draft.path))


def repeats_waiting_text(draft: KnowledgeFile, text: str) -> bool:
    """Whether `text` has a line that the draft adds to the team's file."""
    added = set(draft.content.splitlines()) - set(draft.base.splitlines())
    return any(line.strip() for line in added.intersection(text.splitlines()))
