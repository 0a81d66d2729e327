"""Deleting files to the trash, and restoring them."""

from django.db.models import QuerySet

from accounts.actor import Actor
from memory.common.knowledge_paths import Kind
from memory.common.refusals import Forbidden, NotFound
from memory.common.rights import Right
from memory.core.access import Need, require
from memory.core.changes import writing
from memory.core.files import drafts, file_records
from memory.core.files.knowledge import Written, get_team_file, kind_at
from memory.core.visibility import trash_cutoff
from memory.models import Action, KnowledgeFile, Scope


def delete_file(actor: Actor, scope: Scope, path: str) -> Written:
    with writing(actor, Need.WRITE, scope) as change:
        file = get_team_file(actor, scope, path)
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
        raise Forbidden(
            "A code map's pages come and go with the map. Delete the map, or run `carryover map`."
        )
